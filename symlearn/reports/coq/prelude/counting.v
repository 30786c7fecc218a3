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

(** Binomial sums *)

Lemma whole_less {x} : whole x -> whole (x - 1).
Proof. intros X. apply (whole_plus X (whole_IZR (-1))). Qed.
Lemma whole_more {x} : whole x -> whole (x + 1).
Proof. intros X. apply (whole_plus X (whole_IZR 1)). Qed.
Lemma Sum_one f {a b} : a = b -> Sum f a b = f b.
Proof. intros ->. unfold Sum. rewrite (count_is 1); simpl; lra. Qed.
Lemma Sum_empty f {a b} : b + 1 <= a -> Sum f a b = 0.
Proof. intros. apply fold_empty. lra. Qed.
Lemma Sum_last f {a b} : whole a -> whole b -> a <= b -> Sum f a b = Sum f a (b - 1) + f b.
Proof.
  intros A B L. rewrite <- (@Sum_one f (b - 1 + 1) b) by ring. apply (Sum_cut f A (whole_less B) B); lra.
Qed.
Lemma Sum_first f {a b} : whole a -> whole b -> a <= b -> Sum f a b = f a + Sum f (a + 1) b.
Proof. intros A B L. rewrite <- (Sum_one f (eq_refl a)). apply (Sum_cut f A A B); lra. Qed.
Lemma Sum_closed (P : R -> Prop) f {a b} : whole a -> P 0 ->
  (forall i x, whole i -> a <= i -> P x -> P (f i + x)) -> P (Sum f a b).
Proof. intros A Z H. apply (fold_related (fun x _ => P x) Rplus 0 Rplus 0 f f A Z). auto. Qed.

Lemma factorial_0 : factorial 0 = 1.
Proof. apply fold_empty. lra. Qed.
Lemma binomial_mirrored n k : binomial n k = binomial n (n - k).
Proof. unfold binomial. replace (n - (n - k)) with k by ring. decide_order. now rewrite Rmult_comm. Qed.
Lemma binomial_0 {n k} : 0 <= n -> k = 0 -> binomial n k = 1.
Proof. intros N ->. rewrite binomial_is, Rminus_0_r, factorial_0 by lra. pose proof (factorial_least n). field. lra. Qed.
Lemma binomial_down {n k} : whole n -> whole k -> 1 <= k -> binomial n k = binomial n (k - 1) * (n - k + 1) / k.
Proof.
  intros N K L. destruct (whole_gap K N).
  - pose proof (factorial_least (k - 1)). pose proof (factorial_least (n - k)).
    rewrite !binomial_is, (factorial_down K) by lra. replace (n - (k - 1)) with (n - k + 1) by ring.
    rewrite (@factorial_up (n - k)) in * by (try apply (whole_plus N (whole_opp K)); lra).
    pose proof (factorial_least (n - k + 1)). field. lra.
  - rewrite binomial_above by lra. destruct (Req_dec k (n + 1)) as [-> | ]; [ | rewrite binomial_above ]; lra.
Qed.
Lemma binomial_pascal {n k} : whole n -> whole k -> 0 <= n -> binomial (n + 1) k = binomial n (k - 1) + binomial n k.
Proof.
  intros N K L. destruct (whole_gap K (whole_IZR 0)) as [[ | E] | ].
  - rewrite !binomial_below; lra.
  - rewrite (binomial_below n), !binomial_0; lra.
  - destruct (Rlt_le_dec (n + 1) k); [ rewrite !binomial_above; lra | ].
    pose proof (factorial_least (k - 1)). pose proof (factorial_least (n + 1 - k)).
    rewrite (binomial_down N K), !binomial_is, (factorial_down K), (factorial_up N) by lra.
    replace (n - (k - 1)) with (n + 1 - k) by ring. field. lra.
Qed.
Lemma whole_binomial {n k} : whole n -> whole k -> whole (binomial n k).
Proof.
  intros N. destruct (Rlt_le_dec n 0) as [ | L]; [ intros _; unfold binomial; decide_order; apply whole_IZR | ].
  revert k. apply (induction_up (fun n => forall k, whole k -> whole (binomial n k)) (whole_IZR 0) N L).
  - intros k _. destruct (Rtotal_order k 0) as [ | [ | ]];
      [ rewrite binomial_below | rewrite binomial_0 | rewrite binomial_above ]; try lra; apply whole_IZR.
  - intros m M ? H k K. rewrite binomial_pascal; auto using whole_plus, whole_less.
Qed.
Lemma binomial_theorem x y {n} : whole n -> 0 <= n ->
  Sum (fun i => binomial n i * power x i * power y (n - i)) 0 n = power (x + y) n.
Proof.
  assert (P : forall z j, power z (INR j) = z ^ j) by (intros; rewrite INR_IZR_INZ; apply power_nat).
  assert (F : forall j, factorial (INR j) = INR (fact j)).
  { induction j; [ apply factorial_0 | ]. pose proof (pos_INR j).
    rewrite (factorial_down (whole_INR _)), fact_simpl, mult_INR, <- IHj, S_INR by (rewrite S_INR; lra).
    replace (INR j + 1 - 1) with (INR j); ring. }
  assert (T : forall f j, Sum f 0 (INR j) = sum_f_R0 (fun i => f (INR i)) j).
  { induction j; [ now apply Sum_one | ].
    rewrite (Sum_last f (whole_IZR 0) (whole_INR _) (pos_INR _)), tech5, <- IHj, S_INR. do 2 f_equal. ring. }
  intros N L. destruct (whole_nat (whole_IZR 0) N L) as [m ->]. rewrite Rplus_0_l, T, P, Binomial.binomial.
  apply sum_eq. intros i I. rewrite binomial_is, <- minus_INR, !P, !F; auto using pos_INR, le_INR.
Qed.

Lemma sauer_nonneg n d : 0 <= sauer n d.
Proof. apply (Sum_closed (Rle 0) _ (whole_IZR 0)); [ lra | ]. intros i. pose proof (binomial_nonneg n i). intros. lra. Qed.
Lemma whole_sauer {n d} : whole n -> whole d -> whole (sauer n d).
Proof. intros N _. apply (Sum_closed whole); auto using whole_IZR, whole_plus, whole_binomial. Qed.
Lemma sauer_below n {d} : whole d -> d < 0 -> sauer n d = 0.
Proof. intros D L. apply Sum_empty. destruct (whole_gap (whole_IZR 0) D); lra. Qed.
Lemma sauer_step n {d} : whole d -> sauer n d = sauer n (d - 1) + binomial n d.
Proof.
  intros D. destruct (Rlt_le_dec d 0); [ | apply Sum_last; auto using whole_IZR ].
  rewrite !sauer_below, binomial_below; auto using whole_less; lra.
Qed.
Definition sauer_down n {d} (D : whole d) (_ : 0 <= d) := sauer_step n D.
Lemma sauer_least {n d} : whole d -> 0 <= n -> 0 <= d -> 1 <= sauer n d.
Proof.
  intros D N L. apply (induction_up (fun d => 1 <= sauer n d) (whole_IZR 0) D L).
  - unfold sauer. rewrite Sum_one, binomial_0; lra.
  - intros k K _ H. rewrite (sauer_step n (whole_more K)). replace (k + 1 - 1) with k by ring.
    pose proof (binomial_nonneg n (k + 1)). lra.
Qed.
Lemma sauer_all {n d} : whole n -> whole d -> 0 <= n -> n <= d -> sauer n d = power 2 n.
Proof.
  intros N D L M. apply (induction_up (fun d => sauer n d = power 2 n) N D M).
  - replace 2 with (1 + 1) by ring. rewrite <- binomial_theorem by auto. apply (fold_same _ _ _ _ (whole_IZR 0)).
    intros. rewrite !power_positive, ln_1, !Rmult_0_r, exp_0 by lra. ring.
  - intros k K ? <-. rewrite (sauer_step n (whole_more K)), binomial_above, Rplus_0_r by lra. f_equal. ring.
Qed.
Lemma sauer_between n {a b} : whole a -> whole b -> a <= b -> Sum (fun i => binomial n i) a b = sauer n b - sauer n (a - 1).
Proof.
  intros A B L. apply (induction_up (fun b => Sum (fun i => binomial n i) a b = sauer n b - sauer n (a - 1)) A B L).
  - rewrite Sum_one, (sauer_step n A); lra.
  - intros k K ? H0. rewrite (Sum_last _ A (whole_more K)), (sauer_step n (whole_more K)) by lra.
    replace (k + 1 - 1) with k; lra.
Qed.

Lemma ceil_is {x} k : whole k -> k - 1 < x -> x <= k -> ceil x = k.
Proof. intros K. pose proof (ceil_spec x). destruct (whole_gap K (whole_ceil x)), (whole_gap (whole_ceil x) K); lra. Qed.
Lemma tail_ceiling n p t : binom_ge n p t = binom_ge n p (ceil t).
Proof. unfold binom_ge. rewrite (@ceil_is (ceil t) (ceil t)); auto using whole_ceil; lra. Qed.
Lemma tail_above p {n t} : whole n -> n < t -> binom_ge n p t = 0.
Proof. intros N L. apply Sum_empty. pose proof (ceil_spec t). destruct (whole_gap (whole_ceil t) N); lra. Qed.
Lemma tail_step p {n k} : whole n -> whole k ->
  binom_ge n p k = binom_ge n p (k + 1) + binomial n k * power p k * power (1 - p) (n - k).
Proof.
  intros N K. destruct (Rlt_le_dec n k); [ rewrite !tail_above, binomial_above; auto; lra | ].
  unfold binom_ge. rewrite (ceil_is k K), (ceil_is (k + 1) (whole_more K)), (Sum_first _ K N); lra.
Qed.
Lemma tail_below p {n t} : whole n -> 0 <= n -> t <= 0 -> binom_ge n p t = 1.
Proof.
  intros N L T. rewrite tail_ceiling.
  apply (induction_down (fun k => binom_ge n p k = 1) (whole_IZR 0) (whole_ceil t)).
  - pose proof (ceil_spec t). destruct (whole_gap (whole_ceil t) (whole_IZR 0)); lra.
  - unfold binom_ge. rewrite (ceil_is 0 (whole_IZR 0)), binomial_theorem by (auto; lra).
    replace (p + (1 - p)) with 1 by ring. rewrite power_positive, ln_1, Rmult_0_r by lra. apply exp_0.
  - intros k K ? H0. rewrite (@tail_step p n (k + -1) N (whole_less K)), binomial_below by lra.
    replace (k + -1 + 1) with k; lra.
Qed.
Lemma tail_falls {n p s t} : whole n -> 0 <= p -> p <= 1 -> s <= t -> binom_ge n p t <= binom_ge n p s.
Proof.
  intros N P Q L. rewrite (tail_ceiling n p t), (tail_ceiling n p s).
  apply (induction_up (fun k => binom_ge n p k <= binom_ge n p (ceil s)) (whole_ceil s) (whole_ceil t)); [ | lra | ].
  - pose proof (ceil_spec s). pose proof (ceil_spec t). destruct (whole_gap (whole_ceil s) (whole_ceil t)); lra.
  - intros k K _. rewrite (tail_step p N K).
    enough (0 <= binomial n k * power p k * power (1 - p) (n - k)) by lra.
    repeat apply Rmult_le_pos; [ apply binomial_nonneg | | ]; apply power_nonneg; lra.
Qed.
Lemma tail_range t {n p} : whole n -> 0 <= n -> 0 <= p -> p <= 1 -> 0 <= binom_ge n p t /\ binom_ge n p t <= 1.
Proof.
  intros N L P Q. pose proof (max_spec t (n + 1)). pose proof (min_spec t 0). split.
  - rewrite <- (@tail_above p n (Rmax t (n + 1)) N) by lra. apply tail_falls; auto. lra.
  - rewrite <- (@tail_below p n (Rmin t 0) N L) by lra. apply tail_falls; auto. lra.
Qed.
Lemma tail_never n {p t} : p = 0 -> 0 < t -> binom_ge n p t = 0.
Proof.
  intros P T. pose proof (ceil_spec t). apply (Sum_closed (fun x => x = 0) _ (whole_ceil t)); auto.
  intros i x _ I ->. rewrite (power_zero P); lra.
Qed.
Lemma tail_last p {n t} : whole n -> 0 <= n -> n - 1 < t -> t <= n -> binom_ge n p t = power p n.
Proof.
  intros N L A B. unfold binom_ge. rewrite (ceil_is n N A B), Sum_one, binomial_mirrored, binomial_0 by lra.
  replace (n - n) with 0 by ring. rewrite (power_Z _ 0). simpl. ring.
Qed.
Lemma tail_always {n p t} : whole n -> 0 <= n -> p = 1 -> t <= n -> binom_ge n p t = 1.
Proof.
  intros N L -> T. apply Rle_antisym; [ apply tail_range; auto; lra | ].
  apply Rle_trans with (binom_ge n 1 n); [ | apply tail_falls; auto; lra ].
  rewrite tail_last, power_positive, ln_1, Rmult_0_r, exp_0; auto; lra.
Qed.
Lemma tail_first p {n t} : whole n -> 0 <= n -> 0 < t -> t <= 1 -> binom_ge n p t = 1 - power (1 - p) n.
Proof.
  intros N L A B. pose proof (tail_step p N (whole_IZR 0)) as S.
  rewrite (@tail_below p n 0), binomial_0, (power_Z _ 0), Rminus_0_r, Rplus_0_l in S by (auto; lra).
  rewrite tail_ceiling, (ceil_is 1 (whole_IZR 1)) by lra. simpl in S. lra.
Qed.
