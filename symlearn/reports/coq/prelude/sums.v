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
