package dev.manyplay.internal.check;

import dev.manyplay.Game;
import dev.manyplay.internal.compiler.bytecode.LoopLimitException;
import dev.manyplay.internal.game.GameTraits;
import dev.manyplay.internal.network.GameSurvey;
import dev.manyplay.internal.network.NothingToLearnException;
import dev.manyplay.internal.network.SymmetryException;
import dev.manyplay.internal.state.DeepHash;
import java.lang.reflect.Constructor;
import java.util.concurrent.CancellationException;

/** Tests a game's own features and symmetries, by the survey with which a training begins. */
public final class SurveyCheck {
  private SurveyCheck() {}

  /** Returns false if a loop ran past its limit, so that the rules must not run without one. */
  public static boolean run(Game position, long seed, Findings findings) {
    GameTraits traits = GameTraits.of(position);
    try {
      if (traits.ownFeatures() || traits.symmetric()) {
        GameSurvey.of(position, seed);
      }
      return true;
    } catch (NothingToLearnException e) {
      return true;
    } catch (SymmetryException e) {
      if (isStart(position)) {
        findings.problem(Findings.describe(e));
      } else {
        findings.warning(
            "symmetries() fails from this position, which need not be symmetric; check the start too: "
                + e.getMessage());
      }
      return true;
    } catch (CancellationException e) {
      throw e;
    } catch (RuntimeException | AssertionError e) {
      findings.problem(Findings.describe(e));
      return !(e instanceof LoopLimitException);
    }
  }

  /** Only the position of a constructor without arguments is known to be a start. */
  private static boolean isStart(Game position) {
    try {
      Constructor<? extends Game> constructor = position.getClass().getDeclaredConstructor();
      constructor.setAccessible(true);
      Game start = constructor.newInstance();
      return DeepHash.of(start) == DeepHash.of(position);
    } catch (ReflectiveOperationException | RuntimeException none) {
      return false;
    }
  }
}
