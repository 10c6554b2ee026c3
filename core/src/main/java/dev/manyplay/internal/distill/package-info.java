/**
 * Teaches a network to imitate ORCA, and measures the result.
 *
 * <p>ORCA is the <i>teacher</i>, and the network the <i>student</i>. An <i>episode</i> is a small
 * crowd that follows from a seed, a round and a number; every few steps each of its agents gives a
 * <i>sample</i>, labelled by the teacher. The teacher drives the episodes of round 0. The student
 * drives those of later rounds, whose samples join the earlier ones (Ross, Gordon and Bagnell's
 * DAgger). The <i>echo</i> is the student whose weights are all 0: it answers with the wish.
 * <i>Inertia</i> is the one that answers with the present velocity.
 */
package dev.manyplay.internal.distill;
