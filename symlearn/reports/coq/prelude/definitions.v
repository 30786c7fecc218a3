(* The prelude of the proofs that symlearn exports.

   Part 1 defines the words that a theorem may use beyond Coq's own. Read it to know what a theorem says.
   Part 2 holds lemmas, which Coq checks, so it need not be read. *)

From Coq Require Export Reals Psatz Classical.
Open Scope R_scope.

(* Part 1. Definitions. Like Coq's /, ln and sqrt, each has a value everywhere, so a theorem also states that
   the arguments lie in the function's domain. *)

Definition floor (x : R) : R := IZR (Int_part x).
Definition ceil (x : R) : R := - floor (- x).
Definition whole (x : R) : Prop := floor x = x.
Definition sign (x : R) : R := if Rlt_dec 0 x then 1 else if Rlt_dec x 0 then -1 else 0.

(* A base that is not positive is multiplied out. So 0 to the power 0 is 1. *)
Definition power (x y : R) : R :=
  if Rlt_dec 0 x then exp (y * ln x) else if Req_EM_T (floor y) y then powerRZ x (Int_part y) else 0.

Definition log (x b : R) : R := ln x / ln b.
Definition log2 (x : R) : R := ln x / ln 2.

(* A term whose weight is 0 counts for nothing. The entropy is in bits, and the divergence in nats. *)
Definition entropy (p : R) : R := - (p * ln p + (1 - p) * ln (1 - p)) / ln 2.
Definition kl (p q : R) : R := p * (ln p - ln q) + (1 - p) * (ln (1 - p) - ln (1 - q)).

(* Over a, a + 1, ..., b. The range is empty if b < a. *)
Fixpoint fold (op : R -> R -> R) (unit : R) (f : R -> R) (a : R) (n : nat) : R :=
  match n with O => unit | S m => op (f a) (fold op unit f (a + 1) m) end.
Definition count (a b : R) : nat := Z.to_nat (Int_part (b - a + 1)).
Definition Sum (f : R -> R) (a b : R) : R := fold Rplus 0 f a (count a b).
Definition Product (f : R -> R) (a b : R) : R := fold Rmult 1 f a (count a b).

Definition factorial (n : R) : R := Product (fun i => i) 1 n.
Definition binomial (n k : R) : R :=
  if Rlt_dec k 0 then 0 else if Rlt_dec n k then 0 else factorial n / (factorial k * factorial (n - k)).
Definition sauer (n d : R) : R := Sum (fun i => binomial n i) 0 d.

(* The chance of at least t successes in n trials; and of at most t, which is at least n - t failures. *)
Definition binom_ge (n p t : R) : R := Sum (fun i => binomial n i * power p i * power (1 - p) (n - i)) (ceil t) n.
Definition binom_le (n p t : R) : R := binom_ge n (1 - p) (n - t).
