"""Ways to reduce a goal to easier ones. Each proposes steps; the kernel derives what they leave."""
