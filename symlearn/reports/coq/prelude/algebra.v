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
Lemma whole_power {b n} : whole b -> whole n -> 0 <= n -> whole (power b n).
Proof.
  intros B N L. destruct (whole_nat (whole_IZR 0) N L) as [m ->].
  rewrite Rplus_0_l, INR_IZR_INZ, power_nat. now apply whole_pow.
Qed.
Lemma whole_exp {a b n} : a = n * ln b -> whole b -> whole n -> 0 <= n -> whole (exp a).
Proof.
  intros -> B N L. destruct (Rlt_dec 0 b) as [ | P]; [ rewrite <- power_positive; auto using whole_power | ].
  unfold ln. destruct (Rlt_dec 0 b); [ tauto | ]. rewrite Rmult_0_r, exp_0. apply whole_IZR.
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
