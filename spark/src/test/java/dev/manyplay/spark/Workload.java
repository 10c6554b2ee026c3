package dev.manyplay.spark;

import dev.manyplay.Batch;
import dev.manyplay.Engine;
import dev.manyplay.Report;
import dev.manyplay.Results;
import dev.manyplay.arena.Balance;
import dev.manyplay.arena.BalanceResult;
import dev.manyplay.arena.Match;
import dev.manyplay.arena.MatchResult;
import dev.manyplay.arena.Sprt;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.internal.distill.DistillConfig;
import dev.manyplay.internal.distill.Distiller;
import dev.manyplay.internal.engine.Wrappers;
import dev.manyplay.learn.Round;
import dev.manyplay.learn.Training;
import dev.manyplay.learn.TrainingResult;
import dev.manyplay.search.Strategy;
import dev.manyplay.spark.shipped.Race;
import dev.manyplay.swarm.Swarm;
import java.util.List;
import java.util.Random;

/** A small case of each kind of work. */
enum Workload {
  ROLLOUTS {
    @Override
    Run on(Engine engine) {
      ConnectFour later = new ConnectFour();
      later.play(3);
      Results results =
          engine.rollouts(
              Batch.of(new ConnectFour(), later, new ConnectFour())
                  .keys(7, -2, 1L << 40)
                  .rolloutsEach(30_001)
                  .firstRollout(5)
                  .seed(9));
      return new Run(List.of(results.checksum(), results.wins(1, 0)), results.report());
    }
  },
  MATCH {
    @Override
    Run on(Engine engine) {
      MatchResult result = engine.match(testedMatch().keepRecords());
      return new Run(List.of(result.standing(), result.records()), result.report());
    }
  },
  BALANCE {
    @Override
    Run on(Engine engine) {
      BalanceResult result =
          engine.balance(Balance.of(new ConnectFour(), uct(8)).games(301).seed(4)).join();
      return new Run(List.of(result.checksum(), result.lengths()), result.report());
    }
  },
  TRAINING {
    @Override
    Run on(Engine engine) {
      TrainingResult result = engine.train(training().rounds(1)).join();
      Round round = result.rounds().get(0);
      return new Run(
          List.of(round.checksum(), round.policyLoss(), round.gate()),
          round.report(Round.Phase.SELF_PLAY));
    }
  },
  SWARM {
    @Override
    Run on(Engine engine) {
      try (Swarm swarm = crossing(Swarm.builder(), engine)) {
        swarm.step(30);
        swarm.remove(0);
        swarm.setGoal(7, 0, 0);
        swarm.addObstacle(20, 20, 23, 20, 23, 23);
        swarm.step(11);
        return new Run(List.of(swarm.checksum(), swarm.steps()), swarm.report());
      }
    }
  },
  DISTILLATION {
    @Override
    Run on(Engine engine) {
      DistillConfig tiny = new DistillConfig();
      tiny.episodes = 4;
      tiny.updates = 10;
      tiny.batch = 64;
      tiny.daggerRounds = 0;
      tiny.trials = 1;
      tiny.steps = 5;
      Distiller.Outcome outcome = Distiller.run(Wrappers.unwrap(engine), tiny, stage -> {});
      return new Run(List.of(outcome.network().checksum(), outcome.trials()), outcome.episodes());
    }
  };

  record Run(Object result, Report report) {}

  abstract Run on(Engine engine);

  static Strategy uct(int simulations) {
    return Strategy.parse("uct:sims=" + simulations);
  }

  /** Its test ends it after some hundred games. */
  static Match testedMatch() {
    return Match.of(new ConnectFour(), uct(14), uct(8))
        .games(100_000)
        .sprt(Sprt.of(Sprt.Model.LOGISTIC, 0, 20))
        .seed(3);
  }

  static Race race(int trap) {
    int[] slides = new int[30];
    slides[13] = 4;
    return new Race(slides, trap);
  }

  static Training training() {
    return Training.of(race(-1)).games(256).simulations(2).width(64).depth(1).batch(512).seed(2);
  }

  /**
   * Groups that pass through each other round a pillar, where four regions meet. The field is wide
   * for their neighbour distance, so regions take several steps between exchanges.
   */
  static Swarm crossing(Swarm.Builder settings, Engine engine) {
    Swarm swarm =
        settings
            .neighbourDistance(1.2f)
            .obstacle(-1, -1, 1, -1, 1, 1, -1, 1)
            .navigation(-40, -40, 40, 40, 2, 0.3f)
            .open(engine);
    Random random = new Random(5);
    for (int id = 0; id < 1200; id++) {
      float reach = id % 2 == 0 ? 9 : 400;
      float x = reach * (2 * random.nextFloat() - 1);
      float y = reach * (2 * random.nextFloat() - 1);
      swarm.add(7 * id, x, y, 0.25f, 1 + id % 3 * 0.5f);
      swarm.setGoal(7 * id, x < 0 ? 15 : -15, y < 0 ? 15 : -15);
      swarm.setPriority(7 * id, id == 10 ? 2 : 0);
    }
    return swarm;
  }
}
