package dev.manyplay.internal.distill;

import dev.manyplay.internal.device.jvm.JvmBackend;
import dev.manyplay.internal.schedule.Device;
import dev.manyplay.internal.schedule.Job;
import dev.manyplay.internal.schedule.Shard;
import dev.manyplay.internal.swarm.SampledSwarm;
import dev.manyplay.internal.swarm.Student;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Plays the episodes of one round. A unit is an episode, and its log depends on nothing else. */
final class EpisodeJob implements Job {
  private static final double SPOT_CHECK_SHARE = 0.005;

  private final DistillConfig config;
  private final int round;
  private final int first;
  private final List<Student> students;
  private final EpisodeLog[] logs;

  /** The students take the episodes in turn. */
  EpisodeJob(DistillConfig config, int round, int first, int episodes, List<Student> students) {
    this.config = config;
    this.round = round;
    this.first = first;
    this.students = students;
    logs = new EpisodeLog[episodes];
  }

  /** Returns the logs in the order of their episodes, once the job has ended. */
  List<EpisodeLog> logs() {
    return List.of(logs);
  }

  @Override
  public long units() {
    return logs.length;
  }

  @Override
  public Object profile() {
    return List.of(EpisodeJob.class, students.stream().map(student -> student.role).toList());
  }

  @Override
  public void prepare(Device device) {
    students.forEach(student -> open(device, new Episode(config.seed, round, 0), student));
  }

  /** An episode takes many turns, and holds its buffers until the run ends. */
  @Override
  public long fit(Device device, long from, long wanted, long most) {
    return 1;
  }

  @Override
  public Shard run(Device device, long from, long count) {
    return new Shard() {
      private final List<EpisodeLog> done = new ArrayList<>();
      private @Nullable Play play;

      @Override
      public boolean advance() {
        play = play == null ? new Play(device, first + (int) from + done.size()) : play;
        if (!play.advance()) {
          done.add(play.log);
          play = null;
        }
        return done.size() < count;
      }

      @Override
      public void commit() {
        System.arraycopy(done.toArray(EpisodeLog[]::new), 0, logs, (int) from, done.size());
      }
    };
  }

  private static SampledSwarm open(Device device, Episode episode, Student student) {
    double share = device.facts().backend().equals(JvmBackend.NAME) ? 0 : SPOT_CHECK_SHARE;
    return new SampledSwarm(device, Episode.world(student), episode.store, share);
  }

  /** One episode on one device. */
  private final class Play {
    final EpisodeLog log = new EpisodeLog(round == Episode.HELD_OUT);
    private final Device device;
    private final Episode episode;
    private final SampledSwarm swarm;
    private int steps;

    Play(Device device, int number) {
      this.device = device;
      episode = new Episode(config.seed, round, number);
      swarm = open(device, episode, students.get(number % students.size()));
    }

    /** Plays to the next sample, and returns whether more is left. */
    boolean advance() {
      log.add(episode, swarm.advance(device, Episode.STEPS_PER_SAMPLE));
      steps += Episode.STEPS_PER_SAMPLE;
      if (steps < config.steps && log.arrived < Episode.AGENTS) {
        return true;
      }
      log.trim();
      return false;
    }
  }
}
