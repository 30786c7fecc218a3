(** Sines, cosines and the arctangent *)

Lemma sin_mirrored x : sin x = - sin (- x).
Proof. rewrite sin_neg. ring. Qed.
Lemma cos_mirrored x : cos x = cos (- x).
Proof. now rewrite cos_neg. Qed.
Lemma atan_mirrored x : atan x = - atan (- x).
Proof. rewrite atan_opp. ring. Qed.
Ltac turn := rewrite ?sin_plus, ?cos_plus, ?sin_minus, ?cos_minus, sin_PI2, cos_PI2; ring.
Lemma sin_back x : sin x = cos (x - PI / 2).
Proof. turn. Qed.
Lemma cos_back x : cos x = - sin (x - PI / 2).
Proof. turn. Qed.
Lemma sin_on x : sin x = - cos (x + PI / 2).
Proof. turn. Qed.
Lemma cos_on x : cos x = sin (x + PI / 2).
Proof. turn. Qed.

Lemma sin_zero {x} : x = 0 -> sin x = 0.
Proof. intros ->. apply sin_0. Qed.
Lemma cos_zero {x} : x = 0 -> cos x = 1.
Proof. intros ->. apply cos_0. Qed.
Lemma atan_zero {x} : x = 0 -> atan x = 0.
Proof. intros ->. apply atan_0. Qed.
Lemma atan_one {x} : x = 1 -> atan x = PI / 4.
Proof. intros ->. apply atan_1. Qed.
Lemma sin_sixth {x} : x = PI / 6 -> sin x = 1 / 2.
Proof. intros ->. apply sin_PI6. Qed.
Lemma cos_sixth {x} : x = PI / 6 -> cos x = sqrt 3 / 2.
Proof. intros ->. apply cos_PI6. Qed.
Lemma sin_third {x} : x = PI / 3 -> sin x = sqrt 3 / 2.
Proof. intros ->. apply sin_PI3. Qed.
Lemma cos_third {x} : x = PI / 3 -> cos x = 1 / 2.
Proof. intros ->. apply cos_PI3. Qed.
Lemma sin_fourth {x} : x = PI / 4 -> sin x = sqrt 2 / 2.
Proof. intros ->. rewrite sin_PI4. rewrite <- (sqrt_sqrt 2) at 3 by lra. field. apply sqrt2_neq_0. Qed.
Lemma cos_fourth {x} : x = PI / 4 -> cos x = sqrt 2 / 2.
Proof. intros X. rewrite <- (sin_fourth X), X. symmetry. apply sin_cos_PI4. Qed.

(* Each of these gives a sign between two multiples of pi. *)
Lemma sin_positive {x} : 0 * PI < x -> x < 1 * PI -> 0 < sin x.
Proof. intros. apply sin_gt_0; lra. Qed.
Lemma sin_nonneg {x} : 0 * PI <= x -> x <= 1 * PI -> 0 <= sin x.
Proof. intros. apply sin_ge_0; lra. Qed.
Lemma sin_negative {x} : -1 * PI < x -> x < 0 * PI -> sin x < 0.
Proof. intros. apply sin_lt_0_var; lra. Qed.
Lemma sin_nonpos {x} : -1 * PI <= x -> x <= 0 * PI -> sin x <= 0.
Proof. intros. rewrite sin_mirrored. enough (0 <= sin (- x)) by lra. apply sin_ge_0; lra. Qed.
Lemma cos_positive {x} : -1 / 2 * PI < x -> x < 1 / 2 * PI -> 0 < cos x.
Proof. intros. apply cos_gt_0; lra. Qed.
Lemma cos_nonneg {x} : -1 / 2 * PI <= x -> x <= 1 / 2 * PI -> 0 <= cos x.
Proof. intros. apply cos_ge_0; lra. Qed.
Lemma cos_negative {x} : 1 / 2 * PI < x -> x < 3 / 2 * PI -> cos x < 0.
Proof. intros. apply cos_lt_0; lra. Qed.
Lemma cos_nonpos {x} : 1 / 2 * PI <= x -> x <= 3 / 2 * PI -> cos x <= 0.
Proof. intros. apply cos_le_0; lra. Qed.
Lemma cos_below_one {x} : 0 * PI < x -> x < 2 * PI -> cos x < 1.
Proof.
  intros. replace x with (2 * (x / 2)) by field. rewrite cos_2a_sin.
  assert (0 < sin (x / 2)) by (apply sin_gt_0; lra). nra.
Qed.

Lemma order_atan a b : ordered a b (atan a) (atan b).
Proof. apply (order_by (fun _ => True)); auto using atan_increasing. Qed.
Lemma moves_slowly f g : (forall t, slope f t (g t)) -> (forall t, -1 <= g t <= 1) ->
  forall c r x, c - r <= x -> x <= c + r -> f c - r <= f x /\ f x <= f c + r.
Proof.
  intros S B c r x L U. destruct (MVT_abs f g c x) as (t & E & _); auto. specialize (B t).
  pose proof (abs_spec (f x - f c)). pose proof (abs_spec (x - c)). pose proof (Rabs_pos (g t)).
  assert (Rabs (g t) <= 1) by (apply Rabs_le; lra). assert (Rabs (f x - f c) <= Rabs (x - c)) by nra. lra.
Qed.
Definition sin_near := moves_slowly sin cos derivable_pt_lim_sin COS_bound.
Lemma cos_near c r x : c - r <= x -> x <= c + r -> cos c - r <= cos x /\ cos x <= cos c + r.
Proof. apply (moves_slowly cos _ derivable_pt_lim_cos). intros t. pose proof (SIN_bound t). lra. Qed.
