(** Derivatives *)

Notation slope := derivable_pt_lim.
Lemma slope_is {f x d e} : slope f x d -> d = e -> slope f x e.
Proof. now intros H <-. Qed.
Lemma slope_const c x : slope (fun _ => c) x 0.
Proof. apply derivable_pt_lim_const. Qed.
Lemma slope_id x : slope (fun t => t) x 1.
Proof. apply derivable_pt_lim_id. Qed.
Lemma slope_plus {f g x d e} : slope f x d -> slope g x e -> slope (fun t => f t + g t) x (d + e).
Proof. apply derivable_pt_lim_plus. Qed.
Lemma slope_mult {f g x d e} : slope f x d -> slope g x e -> slope (fun t => f t * g t) x (d * g x + f x * e).
Proof. apply derivable_pt_lim_mult. Qed.
Lemma slope_after {f g x d e} : slope f x d -> slope g (f x) e -> slope (fun t => g (f t)) x (e * d).
Proof. apply derivable_pt_lim_comp. Qed.
Lemma slope_pow n x : slope (fun t => t ^ S n) x (IZR (Z.of_nat (S n)) * x ^ n).
Proof. rewrite <- INR_IZR_INZ. apply derivable_pt_lim_pow. Qed.
Lemma slope_inv {x} : x <> 0 -> slope Rinv x (- (/ x) ^ 2).
Proof.
  intros X. apply derivable_pt_lim_ext with (fun t => 1 / t); [ intros; lra | ].
  apply (slope_is (derivable_pt_lim_div _ _ _ _ _ (slope_const 1 x) (slope_id x) X)). unfold Rsqr. now field.
Qed.
Lemma slope_ln {x} : 0 < x -> slope ln x (/ x).
Proof. apply derivable_pt_lim_ln. Qed.
Lemma slope_root k {x} : 0 < x -> slope (fun t => root t k) x (k * root x k * / x).
Proof.
  intros X. apply derivable_pt_lim_locally_ext with (fun t => exp (k * ln t)) 0 (x + 1); [ lra | | ].
  - intros. now rewrite root_exp.
  - apply (slope_is (slope_after (slope_mult (slope_const k x) (slope_ln X)) (derivable_pt_lim_exp _))).
    rewrite root_exp by auto. ring.
Qed.
Lemma slope_xlnx {x} : 0 < x -> slope xlnx x (ln x + 1).
Proof. intros X. apply (slope_is (slope_mult (slope_id x) (slope_ln X))). field. lra. Qed.

Notation continuous := continuity_pt.
Lemma continuous_slope {f x d} : slope f x d -> continuous f x.
Proof. intros H. apply derivable_continuous_pt. now exists d. Qed.
Lemma continuous_plus {f g x} : continuous f x -> continuous g x -> continuous (fun t => f t + g t) x.
Proof. apply continuity_pt_plus. Qed.
Lemma continuous_mult {f g x} : continuous f x -> continuous g x -> continuous (fun t => f t * g t) x.
Proof. apply continuity_pt_mult. Qed.
Lemma continuous_after {f g x} : continuous f x -> continuous g (f x) -> continuous (fun t => g (f t)) x.
Proof. apply continuity_pt_comp. Qed.
Lemma continuous_at_0 f :
  f 0 = 0 -> (forall e, 0 < e -> exists d, 0 < d /\ forall t, t < d -> - e < f t < e) -> continuous f 0.
Proof.
  intros F H e E. destruct (H e E) as [d [D near]]. exists d. split; auto. intros t [_ T].
  simpl in *. unfold R_dist in *. apply Rabs_def2 in T. destruct (near t); [ | apply Rabs_def1 ]; lra.
Qed.
Lemma continuous_root {k x} : 0 < k -> 0 <= x -> continuous (fun t => root t k) x.
Proof.
  intros K [X | <-]; [ apply (continuous_slope (slope_root k X)) | ].
  apply continuous_at_0; [ apply root_0 | ]. intros e E. pose proof (root_pos (/ k) E) as D.
  exists (root e (/ k)). split; auto. intros t T. pose proof (root_nonneg t k).
  destruct (Rlt_le_dec 0 t) as [P | ]; [ | unfold root; decide_order ].
  pose proof (order_root K (Rlt_le _ _ P) (Rlt_le _ _ D)) as O.
  rewrite (@root_of_root e _ _ 1), root_one in O by (try field; lra). lra.
Qed.
Lemma continuous_xlnx {x} : 0 <= x -> continuous xlnx x.
Proof.
  intros [X | <-]; [ apply (continuous_slope (slope_xlnx X)) | ].
  apply continuous_at_0; [ now apply xlnx_zero | ]. intros e E. exists (Rmin 1 (e * e / 4)).
  pose proof (min_spec 1 (e * e / 4)). split; [ nra | ]. intros t T. unfold xlnx.
  destruct (Rlt_le_dec 0 t) as [P | ]; [ | unfold ln; decide_order; exfalso; lra ].
  (* With t = s^2, the inequality -ln s <= 1/s bounds the product by 2 s. *)
  pose proof (sqrt_lt_R0 t P) as S. pose proof (sqrt_sqrt t (Rlt_le _ _ P)) as Q. set (s := sqrt t) in *.
  assert (s < e / 2) by nra. assert (L : ln s < 0) by (rewrite <- ln_1; apply ln_increasing; nra).
  pose proof (exp_ineq1_le (- ln s)) as B. rewrite exp_Ropp, exp_ln in B by auto.
  assert (s * / s = 1) by (field; lra). assert (-1 < s * ln s < 0) by nra. rewrite <- Q, ln_mult by auto. nra.
Qed.

Lemma mean_value (P : R -> Prop) {f a b} :
  continuous f a -> continuous f b -> (forall t, a < t -> t < b -> exists d, slope f t d /\ P d) ->
  a < b -> exists c d, a < c < b /\ slope f c d /\ P d /\ f b - f a = d * (b - a).
Proof.
  intros A B H L.
  assert (D : forall t, a < t < b -> derivable_pt f t).
  { (* The derivative is wanted as a value. It is the least upper bound of the set that holds only it. *)
    intros t [T U]. assert (E : exists d, slope f t d) by (destruct (H t T U) as [d []]; now exists d).
    assert (only : forall d, slope f t d -> is_upper_bound (slope f t) d).
    { intros d D e F. right. now apply (uniqueness_limite f t). }
    destruct (completeness (slope f t)) as [m [M N]]; [ destruct E as [d E]; exists d; auto | auto | ].
    exists m. destruct E as [d E]. replace m with d; auto. apply Rle_antisym; auto. }
  destruct (MVT f id a b D (fun t _ => derivable_pt_id t) L) as [c [C E]].
  - intros t [[T | <-] [U | ->]]; auto. now apply derivable_continuous_pt, D.
  - intros t _. apply (continuous_slope (slope_id t)).
  - destruct (H c (proj1 C) (proj2 C)) as [d [S Pd]]. exists c, d.
    rewrite derive_pt_id, (derive_pt_eq_0 _ _ _ _ S) in E. unfold id in E. repeat split; auto; lra.
Qed.
Lemma with_slope (P : R -> Prop) {f t d} : slope f t d -> P d -> exists d, slope f t d /\ P d.
Proof. eauto. Qed.
Lemma monotone (P : R -> Prop) {f a b} :
  continuous f a -> continuous f b -> (forall t, a < t -> t < b -> exists d, slope f t d /\ P d) ->
  b < a \/ a = b /\ f a = f b \/ a < b /\ exists d, P d /\ ordered 0 d (f a) (f b).
Proof.
  intros A B H. destruct (Rtotal_order a b) as [L | [-> | ]]; auto.
  destruct (mean_value P A B H L) as (c & d & _ & _ & Pd & E). do 2 right. split; auto. exists d. split; auto.
  destruct (Rtotal_order 0 d) as [ | [ | ]]; [ left | right; left | right; right ]; nra.
Qed.
Ltac by_monotone P :=
  intros L A B H; destruct (monotone P A B H) as [ | [ | (? & d & ? & ?)]]; lra.
Lemma rises {f a b} : a <= b -> continuous f a -> continuous f b ->
  (forall t, a < t -> t < b -> exists d, slope f t d /\ 0 <= d) -> f a <= f b.
Proof. by_monotone (fun d => 0 <= d). Qed.
Lemma rises_strictly {f a b} : a < b -> continuous f a -> continuous f b ->
  (forall t, a < t -> t < b -> exists d, slope f t d /\ 0 < d) -> f a < f b.
Proof. by_monotone (fun d => 0 < d). Qed.
Lemma falls {f a b} : a <= b -> continuous f a -> continuous f b ->
  (forall t, a < t -> t < b -> exists d, slope f t d /\ d <= 0) -> f b <= f a.
Proof. by_monotone (fun d => d <= 0). Qed.
Lemma falls_strictly {f a b} : a < b -> continuous f a -> continuous f b ->
  (forall t, a < t -> t < b -> exists d, slope f t d /\ d < 0) -> f b < f a.
Proof. by_monotone (fun d => d < 0). Qed.
Lemma concave g {f a b x} : a <= x -> x <= b -> continuous f a -> continuous f b ->
  (forall t, a < t -> t < b -> slope f t (g t) /\ exists d, slope g t d /\ d <= 0) -> f a <= f x \/ f b <= f x.
Proof.
  intros [L | <-] [U | ->] A B H; try lra. pose proof (continuous_slope (proj1 (H x L U))) as X.
  assert (S : forall t, a < t -> t < b -> exists d, slope f t d /\ True) by (intros; exists (g t); now split; [ apply H | ]).
  destruct (mean_value (fun _ => True) A X) as (c & d & C & D & _ & E); [ intros; apply S; lra | auto | ].
  destruct (mean_value (fun _ => True) X B) as (k & e & K & F & _ & G); [ intros; apply S; lra | auto | ].
  destruct (H c) as (Sc & ? & Gc & _); try lra. destruct (H k) as (Sk & ? & Gk & _); try lra.
  assert (g k <= g c) by (apply falls; eauto using continuous_slope; [ lra | intros; apply H; lra ]).
  rewrite (uniqueness_limite _ _ _ _ D Sc) in E. rewrite (uniqueness_limite _ _ _ _ F Sk) in G.
  destruct (Rlt_le_dec (g c) 0); [ right | left ]; nra.
Qed.
Lemma mean_value_form {f a b c x low high} :
  a < c /\ c < b -> a <= x -> x <= b -> continuous f c -> continuous f x ->
  (forall t, a < t -> t < b -> exists d, slope f t d /\ (low <= d /\ d <= high)) ->
  x <= c /\ f c + high * (x - c) <= f x \/ c <= x /\ f c + low * (x - c) <= f x.
Proof.
  intros C A B Fc Fx H. destruct (Rtotal_order x c) as [L | [-> | L]]; [ left | lra | right ].
  - destruct (mean_value (fun d => low <= d /\ d <= high) Fx Fc) as (? & d & _ & _ & ? & ?); [ intros; apply H | | ]; nra.
  - destruct (mean_value (fun d => low <= d /\ d <= high) Fc Fx) as (? & d & _ & _ & ? & ?); [ intros; apply H | | ]; nra.
Qed.
