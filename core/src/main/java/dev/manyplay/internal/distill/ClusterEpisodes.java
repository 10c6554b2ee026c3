package dev.manyplay.internal.distill;

import dev.manyplay.internal.engine.Cluster;
import dev.manyplay.internal.engine.ClusterRanges;
import dev.manyplay.internal.schedule.Meter;
import dev.manyplay.internal.swarm.Student;
import java.util.ArrayList;
import java.util.List;

/** Plays a round's episodes on a cluster, each range as an {@link EpisodeJob} of its executor. */
record ClusterEpisodes(DistillConfig config, int round, List<Student> students)
    implements Cluster.Work<ClusterEpisodes.Numbers, List<EpisodeLog>>,
        ClusterRanges.Plan<ClusterEpisodes.Numbers> {
  /** A log takes megabytes, and Spark limits what one job may return. */
  private static final int MOST_EPISODES = 4;

  record Numbers(int first, int count) {}

  List<EpisodeLog> play(int count, Cluster cluster, Meter meter) {
    while (true) {
      List<EpisodeLog> logs = new ArrayList<>();
      try (ClusterRanges<Numbers, List<EpisodeLog>> ranges =
          new ClusterRanges<>(cluster, this, null, this, 0, count, meter)) {
        if (ranges.drain(done -> logs.addAll(done.value()))) {
          return logs;
        }
      }
    }
  }

  @Override
  public List<EpisodeLog> run(Numbers episodes, Cluster.Site site) {
    EpisodeJob job = new EpisodeJob(config, round, episodes.first, episodes.count, students);
    site.core().scheduler().run(job, site.meter());
    return job.logs();
  }

  @Override
  public long least(int lanes) {
    return 1;
  }

  @Override
  public long fit(long from, long wanted) {
    return Math.min(wanted, MOST_EPISODES);
  }

  @Override
  public Numbers input(long from, long count) {
    return new Numbers((int) from, (int) count);
  }
}
