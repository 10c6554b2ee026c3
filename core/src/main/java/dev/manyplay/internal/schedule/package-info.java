/**
 * Shares devices among work, checks their answers and survives their failures. It knows no games.
 *
 * <p>A <i>job</i> is stateless work in numbered <i>units</i>; an <i>assignment</i> gives a device a
 * range of them, and their results are a <i>shard</i>. A <i>resident job</i> keeps its state on a
 * <i>group</i> of devices, takes <i>steps</i>, and is restored from a <i>checkpoint</i>. Each
 * device has one thread, which gives its tasks a <i>turn</i> of about one launch each. An
 * <i>epoch</i> is one session of a device, and a <i>profile</i> is what is known of a device for
 * one kind of job.
 */
package dev.manyplay.internal.schedule;
