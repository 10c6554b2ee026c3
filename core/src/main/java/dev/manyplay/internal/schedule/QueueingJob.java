package dev.manyplay.internal.schedule;

/** A job that can send several launches in one round trip, so the device never idles in between. */
public interface QueueingJob extends Job {
  /**
   * Runs consecutive units, as one launch for each count. Each is from {@link #fit}, which must
   * give at most what is wanted.
   */
  Shard run(Device device, long from, long[] counts);

  @Override
  default Shard run(Device device, long from, long count) {
    return run(device, from, new long[] {count});
  }
}
