"""Vectors and quadratic functions for the second evaluator. The number 0 also serves as the zero vector."""

from dataclasses import dataclass

from .functions import ONE, TWO, total
from .reals import add, divide, multiply, power, sign


class Vector(list):
    pass


def coordinatewise(function, *args):
    sizes = [len(x) for x in args if type(x) is Vector]
    if not sizes:
        return function(*args)
    return Vector(function(*(x[j] if type(x) is Vector else x for x in args)) for j in range(sizes[0]))


def coordinates(u):
    return u if type(u) is Vector else [u]


def is_zero(u):
    return not any(map(sign, coordinates(u)))


def dot(u, v):
    return total(coordinates(coordinatewise(multiply, u, v)))


def norm(u):
    return power(dot(u, u), ONE / 2)


ON_VECTORS = {"dot": dot, "norm": norm}


@dataclass(frozen=True)
class Quadratic:
    height: object
    slope: Vector
    curvature: Vector

    def gradient(self, u):
        return coordinatewise(add, self.slope, coordinatewise(multiply, self.curvature, u))

    def value(self, u):
        """On a line the gradient is linear, so its mean from 0 to u is that of its ends."""
        return add(self.height, divide(add(dot(self.slope, u), dot(self.gradient(u), u)), TWO))

    def has(self, name, size=0):
        """Whether it has a property whose argument is not negative."""
        if name == "lipschitz":
            return is_zero(self.curvature) and dot(self.slope, self.slope) <= size**2
        return all(abs(c) <= size if name == "smooth" else c >= size for c in self.curvature)
