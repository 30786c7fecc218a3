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

(* Part 2. Lemmas. *)

Ltac linear := clear; unfold whole, Rdiv; lra.
Ltac quadratic :=
  clear; intros u v; intros;
  first [ nra | destruct (Rtotal_order u 0) as [ | [-> | ]], (Rtotal_order v 0) as [ | [-> | ]]; nra ].
Ltac nonzero :=
  first [ assumption | lra
        | let Z := fresh in intro Z; match goal with H : _ <> 0 |- _ => apply H; solve [ lra | rewrite Z; ring ] end ].
Ltac algebra := field; repeat split; nonzero.
Ltac decide_order :=
  repeat match goal with
         | |- context [Rlt_dec ?a ?b] => destruct (Rlt_dec a b)
         | |- context [Rle_dec ?a ?b] => destruct (Rle_dec a b)
         | |- context [Rcase_abs ?a] => destruct (Rcase_abs a)
         end; try lra.

(** Logic and algebra *)

Lemma by_cases {A G : Prop} : (A -> G) -> (~ A -> G) -> G.
Proof. tauto. Qed.
Lemma modulo c {a b l r : R} : a = b -> l = r + c * (a - b) -> l = r.
Proof. intros -> ->. ring. Qed.
Lemma inverse_is {d e : R} : d * e = 1 -> / d = e.
Proof. intros H. assert (d <> 0) by nra. apply Rmult_eq_reg_l with d; [ rewrite H; field | ]; auto. Qed.
Lemma factor_nonzero {x y} : x * y <> 0 -> x <> 0.
Proof. intros H ->. lra. Qed.
Lemma power_vanishes n {x} : x ^ n = 0 -> x = 0.
Proof. intros H. apply NNPP. intros X. now apply (pow_nonzero x n). Qed.
Lemma divided {s} x : s <> 0 -> x = s * x * / s.
Proof. intros. now field. Qed.

(** Integers *)

Lemma floor_spec x : x - 1 < floor x /\ floor x <= x.
Proof. unfold floor. destruct (base_Int_part x). lra. Qed.
Lemma ceil_spec x : x <= ceil x /\ ceil x < x + 1.
Proof. unfold ceil. destruct (floor_spec (- x)). lra. Qed.
Lemma Int_part_is x k : IZR k <= x -> x < IZR k + 1 -> Int_part x = k.
Proof. intros. unfold Int_part. rewrite <- (up_tech x k); [ lia | auto | now rewrite plus_IZR ]. Qed.
Lemma Int_part_IZR k : Int_part (IZR k) = k.
Proof. apply Int_part_is; lra. Qed.
Lemma whole_IZR k : whole (IZR k).
Proof. unfold whole, floor. now rewrite Int_part_IZR. Qed.
Lemma at_whole (P : R -> Prop) {x} : (forall k, P (IZR k)) -> whole x -> P x.
Proof. intros H <-. apply H. Qed.
Lemma whole_is {x y} : x = y -> whole y -> whole x.
Proof. now intros ->. Qed.
Lemma whole_plus {x y} : whole x -> whole y -> whole (x + y).
Proof. intros <- <-. unfold floor. rewrite <- plus_IZR. apply whole_IZR. Qed.
Lemma whole_mult {x y} : whole x -> whole y -> whole (x * y).
Proof. intros <- <-. unfold floor. rewrite <- mult_IZR. apply whole_IZR. Qed.
Lemma whole_opp {x} : whole x -> whole (- x).
Proof. intros <-. unfold floor. rewrite <- opp_IZR. apply whole_IZR. Qed.
Lemma whole_pow n {x} : whole x -> whole (x ^ n).
Proof. intros <-. unfold floor. rewrite pow_IZR. apply whole_IZR. Qed.
Lemma whole_floor x : whole (floor x).
Proof. apply whole_IZR. Qed.
Lemma whole_ceil x : whole (ceil x).
Proof. apply whole_opp, whole_floor. Qed.
Lemma whole_abs {x} : whole x -> whole (Rabs x).
Proof. unfold Rabs. decide_order; auto using whole_opp. Qed.
Lemma whole_max {x y} : whole x -> whole y -> whole (Rmax x y).
Proof. unfold Rmax. decide_order; auto. Qed.
Lemma whole_min {x y} : whole x -> whole y -> whole (Rmin x y).
Proof. unfold Rmin. decide_order; auto. Qed.
Lemma whole_gap {x y} : whole x -> whole y -> x <= y \/ y + 1 <= x.
Proof.
  intros <- <-. unfold floor. rewrite <- plus_IZR.
  destruct (Z_le_gt_dec (Int_part x) (Int_part y)); [ left | right ]; apply IZR_le; lia.
Qed.
Lemma floor_shift {k} x : whole k -> floor (k + x) = k + floor x.
Proof.
  intros K. pose proof (floor_spec x). pose proof (floor_spec (k + x)).
  pose proof (whole_plus K (whole_floor x)) as W. pose proof (whole_floor (k + x)) as V.
  destruct (whole_gap W V), (whole_gap V W); lra.
Qed.
Lemma ceil_shift {k} x : whole k -> ceil (k + x) = k + ceil x.
Proof. intros K. unfold ceil. rewrite Ropp_plus_distr, (floor_shift _ (whole_opp K)). ring. Qed.
Lemma whole_nat {a b} : whole a -> whole b -> a <= b -> exists n, b = a + INR n.
Proof.
  intros <- <- H. apply le_IZR in H. exists (Z.to_nat (Int_part b - Int_part a)).
  rewrite INR_IZR_INZ, Z2Nat.id, minus_IZR by lia. unfold floor. ring.
Qed.
Lemma whole_INR n : whole (INR n).
Proof. rewrite INR_IZR_INZ. apply whole_IZR. Qed.
Lemma induction_up (P : R -> Prop) {b n} :
  whole b -> whole n -> b <= n -> P b -> (forall k, whole k -> b <= k -> P k -> P (k + 1)) -> P n.
Proof.
  intros B N L base step. destruct (whole_nat B N L) as [m ->]. clear N L. induction m.
  - simpl. now rewrite Rplus_0_r.
  - rewrite S_INR, <- Rplus_assoc. pose proof (pos_INR m). apply step; auto using whole_plus, whole_INR. lra.
Qed.
Lemma induction_down (P : R -> Prop) {b n} :
  whole b -> whole n -> n <= b -> P b -> (forall k, whole k -> k <= b -> P k -> P (k + -1)) -> P n.
Proof.
  intros B N L base step. rewrite <- (Ropp_involutive n).
  apply (induction_up (fun k => P (- k)) (whole_opp B) (whole_opp N)); [ lra | now rewrite Ropp_involutive | ].
  intros k K ? ?. replace (- (k + 1)) with (- k + -1) by ring. apply step; auto using whole_opp. lra.
Qed.

(** Functions with corners *)

Lemma abs_spec x : 0 <= x /\ Rabs x = x \/ x < 0 /\ Rabs x = - x.
Proof. unfold Rabs. decide_order. Qed.
Lemma max_spec x y : x <= y /\ Rmax x y = y \/ y < x /\ Rmax x y = x.
Proof. unfold Rmax. decide_order. Qed.
Lemma min_spec x y : x <= y /\ Rmin x y = x \/ y < x /\ Rmin x y = y.
Proof. unfold Rmin. decide_order. Qed.
Lemma sign_spec x : 0 < x /\ sign x = 1 \/ x < 0 /\ sign x = -1 \/ x = 0 /\ sign x = 0.
Proof. unfold sign. decide_order. Qed.

(** Exponentials, logarithms and roots *)

Lemma PI_spec : 3 < PI /\ PI <= 4.
Proof. pose proof PI2_3_2. pose proof PI_4. lra. Qed.

Definition root (x k : R) : R := if Rlt_dec 0 x then exp (k * ln x) else 0.
Definition xlnx (x : R) : R := x * ln x.

Lemma root_exp {x} k : 0 < x -> root x k = exp (k * ln x).
Proof. unfold root. decide_order. Qed.
Lemma root_0 k : root 0 k = 0.
Proof. unfold root. decide_order. Qed.
Lemma root_1 k : root 1 k = 1.
Proof. rewrite root_exp, ln_1, Rmult_0_r by lra. apply exp_0. Qed.
Lemma root_nonneg x k : 0 <= root x k.
Proof. unfold root. pose proof (exp_pos (k * ln x)). decide_order. Qed.
Lemma root_pos {x} k : 0 < x -> 0 < root x k.
Proof. intros. rewrite root_exp; auto using exp_pos. Qed.

Lemma exp_sum {a b x y} : exp a = x -> exp b = y -> exp (a + b) = x * y.
Proof. intros <- <-. apply exp_plus. Qed.
Lemma exp_times n {a b} : a = IZR (Z.of_nat n) * b -> exp a = exp b ^ n.
Proof.
  intros ->. rewrite <- INR_IZR_INZ, <- Rpower_pow by apply exp_pos. unfold Rpower. now rewrite ln_exp.
Qed.
Lemma exp_over n {a b} : a = - (IZR (Z.of_nat n) * b) -> exp a = (/ exp b) ^ n.
Proof. intros ->. rewrite <- exp_Ropp. apply exp_times. ring. Qed.
Lemma exp_of_ln {a x k} : 0 < x -> a = k * ln x -> exp a = root x k.
Proof. intros H ->. now rewrite root_exp. Qed.
Lemma root_of_exp {a b k} : b = k * a -> root (exp a) k = exp b.
Proof. intros ->. now rewrite root_exp, ln_exp by apply exp_pos. Qed.
Lemma root_of_root x {j k l} : l = k * j -> root (root x j) k = root x l.
Proof.
  intros ->. unfold root at 2 3. destruct (Rlt_dec 0 x); [ apply root_of_exp; ring | apply root_0 ].
Qed.
Lemma ln_root {x} k : 0 < x -> ln (root x k) = k * ln x.
Proof. intros. now rewrite root_exp, ln_exp. Qed.
Lemma root_times x n {j k} : j = IZR (Z.of_nat (S n)) * k -> root x j = root x k ^ S n.
Proof. intros ->. unfold root. destruct (Rlt_dec 0 x); [ apply exp_times | simpl ]; ring. Qed.
Lemma root_one {x} : 0 <= x -> root x 1 = x.
Proof. intros [H | <-]; [ now rewrite root_exp, Rmult_1_l, exp_ln | apply root_0 ]. Qed.
Lemma root_cancels n {x k} : 0 <= x -> 1 = IZR (Z.of_nat (S n)) * k -> root x k ^ S n = x.
Proof. intros H K. now rewrite <- (root_times x n K), root_one. Qed.
Lemma root_plus x {i j k} : k = i + j -> root x k = root x i * root x j.
Proof. intros ->. unfold root. decide_order. rewrite <- exp_plus. f_equal. ring. Qed.
Lemma root_nat n {x k} : 0 <= x -> k = IZR (Z.of_nat (S n)) * 1 -> root x k = x ^ S n.
Proof. intros H K. now rewrite (root_times x n K), root_one. Qed.
Lemma root_negative n {x k} : 0 < x -> k = - IZR (Z.of_nat n) -> root x k = (/ x) ^ n.
Proof. intros H ->. rewrite root_exp by auto. rewrite <- (exp_ln x H) at 2. apply exp_over. ring. Qed.

(* These two relations are closed under products and powers, so that each factor's sign is given once. *)
Definition has_ln (x l : R) : Prop := 0 < x /\ ln x = l.
Lemma has_ln_self {x} : 0 < x -> has_ln x (ln x).
Proof. now split. Qed.
Lemma has_ln_mult {x y l m} : has_ln x l -> has_ln y m -> has_ln (x * y) (l + m).
Proof. intros [X <-] [Y <-]. split; [ nra | now apply ln_mult ]. Qed.
Lemma has_ln_inv {x l} : has_ln x l -> has_ln (/ x) (- l).
Proof. intros [X <-]. split; [ now apply Rinv_0_lt_compat | now apply ln_Rinv ]. Qed.
Lemma has_ln_pow n {x l} : has_ln x l -> has_ln (x ^ n) (IZR (Z.of_nat n) * l).
Proof. intros [X <-]. split; [ now apply pow_lt | rewrite <- INR_IZR_INZ; now apply ln_pow ]. Qed.
Lemma ln_is {x y l} : x = y -> has_ln y l -> ln x = l.
Proof. now intros -> []. Qed.

Definition has_root (k x r : R) : Prop := 0 <= x /\ root x k = r.
Lemma has_root_self k {x} : 0 <= x -> has_root k x (root x k).
Proof. now split. Qed.
Lemma has_root_mult {k x y r s} : has_root k x r -> has_root k y s -> has_root k (x * y) (r * s).
Proof.
  intros [X <-] [Y <-]. split; [ nra | ].
  destruct X as [X | <-]; [ destruct Y as [Y | <-] | ]; try (rewrite ?Rmult_0_l, ?Rmult_0_r, root_0; ring).
  rewrite !root_exp, ln_mult, <- exp_plus by nra. f_equal. ring.
Qed.
Lemma has_root_inv k {x} : 0 < x -> has_root k (/ x) (root x (- k)).
Proof.
  intros X. pose proof (Rinv_0_lt_compat x X). split; [ lra | ]. rewrite !root_exp, ln_Rinv by auto. f_equal. ring.
Qed.
Lemma has_root_pow n {k x r} : has_root k x r -> has_root k (x ^ n) (r ^ n).
Proof. intros H. induction n; [ split; [ simpl; lra | apply root_1 ] | now apply has_root_mult ]. Qed.
Lemma root_is {k x y r} : x = y -> has_root k y r -> root x k = r.
Proof. now intros -> []. Qed.

Lemma power_positive {x} y : 0 < x -> power x y = exp (y * ln x).
Proof. unfold power. decide_order. Qed.
Lemma power_Z x k : power x (IZR k) = powerRZ x k.
Proof.
  unfold power. destruct (Rlt_dec 0 x); [ now rewrite powerRZ_Rpower | ].
  destruct (Req_EM_T _ _) as [ | H]; [ now rewrite Int_part_IZR | destruct (H (whole_IZR k)) ].
Qed.
Lemma power_nat x n : power x (IZR (Z.of_nat n)) = x ^ n.
Proof. now rewrite power_Z, <- pow_powerRZ. Qed.
Lemma power_negative x n : power x (IZR (- Z.of_nat n)) = (/ x) ^ n.
Proof. now rewrite power_Z, powerRZ_neg', <- pow_powerRZ, pow_inv. Qed.
Lemma power_zero {x y} : x = 0 -> y <> 0 -> power x y = 0.
Proof.
  intros -> Y. unfold power. decide_order. destruct (Req_EM_T _ _) as [W | ]; auto. unfold floor in W.
  destruct (Int_part y); simpl; [ lra | | ]; rewrite pow_i by lia; auto using Rinv_0.
Qed.
Lemma power_root {x k} : 0 <= x -> k <> 0 -> power x k = root x k.
Proof. intros [X | <-] K; [ now rewrite power_positive, root_exp | now rewrite power_zero, root_0 ]. Qed.
Lemma power_nonneg {x} y : 0 <= x -> 0 <= power x y.
Proof.
  intros X. destruct (Req_dec y 0) as [-> | Y]; [ rewrite power_Z; simpl; lra | ].
  rewrite power_root; auto using root_nonneg.
Qed.
Lemma sqrt_root {x} : 0 <= x -> sqrt x = root x (1 / 2).
Proof.
  intros X. apply sqrt_lem_1; auto using root_nonneg. rewrite <- (@root_plus x _ _ 1) by lra. now apply root_one.
Qed.
Lemma sqrt_power {x} : 0 <= x -> sqrt x = power x (1 / 2).
Proof. intros. rewrite power_root, sqrt_root; auto. lra. Qed.
Lemma xlnx_zero {x} : x = 0 -> xlnx x = 0.
Proof. intros ->. apply Rmult_0_l. Qed.
Lemma tanh_is x : tanh x = (exp (2 * x) - 1) / (exp (2 * x) + 1).
Proof.
  unfold tanh, sinh, cosh. rewrite (@exp_times 2 (2 * x) x), exp_Ropp by (simpl; ring).
  pose proof (exp_pos x). field. nra.
Qed.
Lemma kl_zero {p} q : p = 0 -> kl p q = - ln (1 - q).
Proof. intros ->. unfold kl. rewrite Rminus_0_r, ln_1. ring. Qed.
Lemma kl_one {p} q : p = 1 -> kl p q = - ln q.
Proof. intros ->. unfold kl. rewrite ln_1. ring. Qed.
Lemma entropy_zero {p} : p = 0 -> entropy p = 0.
Proof. intros ->. unfold entropy. rewrite Rminus_0_r, ln_1. lra. Qed.
Lemma entropy_one {p} : p = 1 -> entropy p = 0.
Proof. intros ->. unfold entropy. rewrite ln_1. lra. Qed.

(* Each of these says that two pairs are in the same order, in the form that linear arithmetic takes. *)
Local Set Warnings "-inconsistent-scopes".
Notation ordered a b c d := (a < b /\ c < d \/ a = b :> R /\ c = d :> R \/ b < a /\ d < c) (only parsing).
Lemma order_by (D : R -> Prop) f {a b} :
  (forall x y, D x -> D y -> x < y -> f x < f y) -> D a -> D b -> ordered a b (f a) (f b).
Proof. intros. destruct (Rtotal_order a b) as [ | [-> | ]]; auto 6. Qed.
Lemma order_exp a b : ordered a b (exp a) (exp b).
Proof. apply (order_by (fun _ => True)); auto using exp_increasing. Qed.
Lemma order_ln {a b} : 0 < a -> 0 < b -> ordered a b (ln a) (ln b).
Proof. apply (order_by (Rlt 0)); auto using ln_increasing. Qed.
Lemma order_root {k a b} : 0 < k -> 0 <= a -> 0 <= b -> ordered a b (root a k) (root b k).
Proof.
  intros K. apply (order_by (Rle 0) (fun x => root x k)). intros x y [X | <-] _ L.
  - rewrite !root_exp by lra. apply exp_increasing. pose proof (ln_increasing x y X L). nra.
  - rewrite root_0. now apply root_pos.
Qed.
Lemma order_pow n {a} b : 0 <= a -> b < 0 \/ ordered a b (a ^ S n) (b ^ S n).
Proof.
  intros A. destruct (Rlt_le_dec b 0) as [ | B]; [ now left | right ].
  rewrite <- (root_nat n A eq_refl), <- (root_nat n B eq_refl). apply order_root; auto.
  rewrite Rmult_1_r. apply IZR_lt. lia.
Qed.
Lemma order_scale a {b} : 0 < b -> ordered 0 a 0 (a * / b).
Proof. intros B. apply Rinv_0_lt_compat in B. destruct (Rtotal_order 0 a) as [ | [ | ]]; nra. Qed.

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

(** Sums and products *)

Lemma count_is {a b} n : b - a + 1 = INR n -> count a b = n.
Proof. unfold count. intros ->. rewrite INR_IZR_INZ, Int_part_IZR. lia. Qed.
Lemma count_empty {a b} : b - a + 1 <= 0 -> count a b = O.
Proof.
  intros. unfold count. assert (Int_part (b - a + 1) <= 0)%Z; [ | lia ].
  apply le_IZR. destruct (base_Int_part (b - a + 1)). lra.
Qed.
Lemma fold_empty op unit f {a b} : b - a + 1 <= 0 -> fold op unit f a (count a b) = unit.
Proof. intros. now rewrite count_empty. Qed.
Lemma fold_unrolled op unit f n {a b} :
  b - a + 1 = IZR (Z.of_nat n) -> fold op unit f a (count a b) = fold op unit f a n.
Proof. rewrite <- INR_IZR_INZ. intros H. now rewrite (count_is n H). Qed.
Lemma fold_related (Q : R -> R -> Prop) op unit op' unit' f g {a b} : whole a -> Q unit unit' ->
  (forall i, whole i -> a <= i -> i <= b -> forall x y, Q x y -> Q (op (f i) x) (op' (g i) y)) ->
  Q (fold op unit f a (count a b)) (fold op' unit' g a (count a b)).
Proof.
  intros A U H. destruct (Rle_dec (b - a + 1) 0); [ now rewrite count_empty | ].
  assert (L : a + INR (count a b) <= b + 1).
  { unfold count. destruct (base_Int_part (b - a + 1)).
    assert (-1 < Int_part (b - a + 1))%Z by (apply lt_IZR; lra). rewrite INR_IZR_INZ, Z2Nat.id by lia. lra. }
  clear n. revert L. generalize (count a b). intros n. revert a A H. induction n; intros a A H L; auto.
  rewrite S_INR in L. pose proof (pos_INR n). apply H; auto; try lra.
  apply IHn; [ apply (whole_plus A (whole_IZR 1)) | intros; apply H; auto | ]; lra.
Qed.
Lemma fold_same op unit f g {a b} : whole a -> (forall i, whole i -> a <= i -> i <= b -> f i = g i) ->
  fold op unit f a (count a b) = fold op unit g a (count a b).
Proof. intros A H. apply fold_related; auto. intros. rewrite H; subst; auto. Qed.
Lemma fold_cut op unit f {a m b} :
  (forall x, op unit x = x) -> (forall x y z, op (op x y) z = op x (op y z)) ->
  whole a -> whole m -> whole b -> a <= m + 1 -> m <= b ->
  fold op unit f a (count a b) = op (fold op unit f a (count a m)) (fold op unit f (m + 1) (count (m + 1) b)).
Proof.
  intros U assoc A M B L K. destruct (whole_nat A (whole_plus M (whole_IZR 1)) L) as [j J].
  destruct (whole_nat M B K) as [k ->].
  rewrite (count_is (j + k)), (@count_is a m j), (count_is k), J by (rewrite ?plus_INR; lra).
  clear - U assoc. revert a. induction j; intros a; [ simpl; now rewrite U, Rplus_0_r | ].
  rewrite S_INR. simpl. rewrite IHj, assoc. do 3 f_equal. ring.
Qed.
Definition Sum_cut f {a m b} := @fold_cut Rplus 0 f a m b Rplus_0_l Rplus_assoc.
Definition Product_cut f {a m b} := @fold_cut Rmult 1 f a m b Rmult_1_l Rmult_assoc.
Lemma Sum_scaled c f a b : Sum (fun i => c * f i) a b = c * Sum f a b.
Proof. unfold Sum. generalize (count a b). intros n. revert a. induction n; intros; simpl; rewrite ?IHn; ring. Qed.
Lemma Sum_plus {f g a b x y} : Sum f a b = x -> Sum g a b = y -> Sum (fun i => f i + g i) a b = x + y.
Proof.
  intros <- <-. unfold Sum. generalize (count a b). intros n. revert a.
  induction n; intros; simpl; rewrite ?IHn; ring.
Qed.
Lemma telescope (F f : R -> R) {a b} : whole a -> whole b -> a <= b + 1 ->
  (forall i, whole i -> a <= i -> i <= b -> F (i + 1) - F i <= f i) -> F (b + 1) - F a <= Sum f a b.
Proof.
  intros A B L H. destruct (whole_nat A (whole_plus B (whole_IZR 1)) L) as [n N].
  apply Rle_trans with (Sum (fun i => F (i + 1) - F i) a b).
  - unfold Sum. rewrite (count_is n), N by lra. clear. right. revert a.
    induction n; intros a; [ simpl; rewrite Rplus_0_r; ring | ].
    rewrite S_INR. simpl. rewrite <- IHn. replace (a + (INR n + 1)) with (a + 1 + INR n) by ring. ring.
  - apply (fold_related Rle Rplus 0 Rplus 0 _ _ A (Rle_refl 0)). intros. apply Rplus_le_compat; auto.
Qed.
Lemma Product_exp f {a b} : whole a -> (forall i, whole i -> a <= i -> i <= b -> 0 < f i) ->
  Product f a b = exp (Sum (fun i => ln (f i)) a b).
Proof.
  intros A H. apply (fold_related (fun x y => x = exp y)); auto using exp_0.
  intros. rewrite exp_plus, exp_ln; subst; auto.
Qed.

(** Counting *)

Lemma factorial_spec n : 1 <= factorial n /\ whole (factorial n).
Proof.
  apply (fold_related (fun x _ => 1 <= x /\ whole x) Rmult 1 Rmult 1 (fun i => i) (fun i => i) (whole_IZR 1)).
  - split; [ lra | apply whole_IZR ].
  - intros i I ? ? x _ []. split; [ nra | now apply whole_mult ].
Qed.
Definition factorial_least n := proj1 (factorial_spec n).
Definition whole_factorial n := proj2 (factorial_spec n).
Lemma factorial_down {n} : whole n -> 1 <= n -> factorial n = factorial (n - 1) * n.
Proof.
  intros N L. unfold factorial, Product.
  rewrite (@Product_cut _ 1 (n - 1) n (whole_IZR 1) (whole_plus N (whole_IZR (-1))) N) by lra.
  f_equal. rewrite (count_is 1); simpl; lra.
Qed.
Lemma factorial_up {n} : whole n -> 0 <= n -> factorial n = factorial (n + 1) / (n + 1).
Proof.
  intros N L. rewrite (factorial_down (whole_plus N (whole_IZR 1))) by lra.
  replace (n + 1 - 1) with n by ring. field. lra.
Qed.
Lemma binomial_is {n k} : 0 <= k -> k <= n -> binomial n k = factorial n / (factorial k * factorial (n - k)).
Proof. unfold binomial. decide_order. Qed.
Lemma binomial_above {n k} : n < k -> binomial n k = 0.
Proof. unfold binomial. decide_order. Qed.
Lemma binomial_below n {k} : k < 0 -> binomial n k = 0.
Proof. unfold binomial. decide_order. Qed.
Lemma binomial_pos {n k} : 0 <= k -> k <= n -> 0 < binomial n k.
Proof.
  intros. rewrite binomial_is by auto.
  pose proof (factorial_least n). pose proof (factorial_least k). pose proof (factorial_least (n - k)).
  apply Rdiv_lt_0_compat; nra.
Qed.
Lemma binomial_nonneg n k : 0 <= binomial n k.
Proof.
  destruct (Rlt_le_dec k 0); [ rewrite binomial_below; lra | ].
  destruct (Rlt_le_dec n k); [ rewrite binomial_above; lra | left; now apply binomial_pos ].
Qed.
Lemma binomial_factorials (k n : Z) : 0 <= IZR k /\ IZR k <= IZR n ->
  (IZR n >= 0 /\ IZR k >= 0 /\ IZR n - IZR k >= 0 /\ factorial (IZR k) * factorial (IZR n - IZR k) <> 0) /\
  binomial (IZR n) (IZR k) = factorial (IZR n) / (factorial (IZR k) * factorial (IZR n - IZR k)).
Proof.
  intros []. pose proof (factorial_least (IZR k)). pose proof (factorial_least (IZR n - IZR k)).
  split; [ repeat split; nra | now apply binomial_is ].
Qed.
