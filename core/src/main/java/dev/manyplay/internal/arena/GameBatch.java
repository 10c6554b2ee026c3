package dev.manyplay.internal.arena;

import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.schedule.Device;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Consecutive games in one device's memory, and the launches that move them on. */
final class GameBatch {
  static final int NO_LANE = -1;

  private static final int FIRST_STEPS = 2;
  private static final int MOST_STEPS = 1 << 24;
  private static final int LOG_PIECE = 1 << 16;

  /** Steps differ in cost from launch to launch, so each aims below the longest. */
  private static final double AIM = 0.7;

  private static final double MOST_GROWTH = 4;

  private final MatchSetup setup;
  private final Device device;
  private final int kernel;
  private final int firstGame;
  private final int[] input;
  private final int[] records;

  /** The input, records, regions and logs. */
  private final List<Integer> buffers;

  private int lanes;
  private int steps = FIRST_STEPS;
  private long stepsPlayed;

  GameBatch(MatchSetup setup, Device device, int kernel, int firstGame, int games) {
    this.setup = setup;
    this.device = device;
    this.kernel = kernel;
    this.firstGame = firstGame;
    lanes = games;
    input = setup.input(firstGame, games);
    records = new int[games * setup.recordWords];
    buffers =
        List.of(
            device.allocate(Kind.INT, input.length),
            device.allocate(Kind.INT, records.length),
            device.allocate(Kind.INT, games * setup.regionWords),
            device.allocate(Kind.INT, Math.max(1, games * setup.logWords)));
  }

  boolean playing() {
    for (int lane = 0; lane < lanes; lane++) {
      if (records[lane * setup.recordWords + MatchKernel.PHASE] != MatchKernel.FINISHED) {
        return true;
      }
    }
    return false;
  }

  /** Plays for about one launch's time, and returns the first lane that left no receipt, if any. */
  int launch() {
    if (stepsPlayed > setup.mostSteps()) {
      throw DeviceException.wrongAnswer("a game has had more steps than any can take");
    }
    stepsPlayed += steps;
    long nanos = launch(steps);
    double growth = Math.min(AIM * (double) device.launchNanos() / (double) nanos, MOST_GROWTH);
    steps = (int) Math.max(1, Math.min(Math.round(steps * growth), MOST_STEPS));
    for (int lane = 0; lane < lanes; lane++) {
      if (!hasReceipt(lane)) {
        return lane;
      }
      checkRecord(lane);
    }
    return NO_LANE;
  }

  /** Plays so many steps of each game, and returns the time that the kernel took. */
  long launch(int count) {
    boolean fresh = input[MatchKernel.FRESH] != 0;
    input[MatchKernel.NONCE] = device.nonce();
    input[MatchKernel.STEPS] = count;
    List<Command> commands = new ArrayList<>();
    int written = fresh ? input.length : MatchKernel.HEADER_WORDS;
    commands.add(new Command.Write(buffers.get(0), 0, input, 0, written));
    if (fresh) {
      // New memory may hold anything, even this nonce.
      commands.add(new Command.Write(buffers.get(1), 0, records, 0, records.length));
    }
    commands.add(new Command.Launch(kernel, lanes, buffers));
    commands.add(new Command.Read(buffers.get(1), 0, records, 0, lanes * setup.recordWords));
    long start = System.nanoTime();
    long nanos = device.execute(commands).kernelNanos();
    input[MatchKernel.FRESH] = 0;
    return nanos > 0 ? nanos : Math.max(1, System.nanoTime() - start);
  }

  void keepLanesBelow(int lane) {
    lanes = lane;
  }

  /** Returns a lane's record, or null if the last launch left no receipt there. */
  int @Nullable [] record(int lane) {
    int at = lane * setup.recordWords;
    return hasReceipt(lane) ? Arrays.copyOfRange(records, at, at + setup.recordWords) : null;
  }

  /** Returns the outcomes, once no game is playing. */
  List<Outcome> outcomes() {
    List<Outcome> outcomes = new ArrayList<>(lanes);
    int longest = 0;
    for (int lane = 0; lane < lanes; lane++) {
      outcomes.add(setup.outcome(firstGame + lane, lane, records));
      longest = Math.max(longest, outcomes.get(lane).moves.length);
    }
    if (longest > 0) {
      readMoves(outcomes, longest);
    }
    return outcomes;
  }

  /** Reads only the plies that were played, and in pieces: the whole log can exceed the heap. */
  private void readMoves(List<Outcome> outcomes, int longest) {
    int width = input[MatchKernel.LOG_LANES];
    int rows = Math.min(longest, Math.max(1, LOG_PIECE / width));
    int[] piece = new int[rows * width];
    for (int first = 0; first < longest; first += rows) {
      int end = Math.min(first + rows, longest);
      device.execute(
          List.of(
              new Command.Read(buffers.get(3), first * width, piece, 0, (end - first) * width)));
      for (int lane = 0; lane < lanes; lane++) {
        int[] moves = outcomes.get(lane).moves;
        for (int ply = first; ply < Math.min(end, moves.length); ply++) {
          moves[ply] = piece[(ply - first) * width + lane];
        }
      }
    }
    for (int lane = 0; lane < lanes; lane++) {
      if (!setup.logAgrees(lane, records, outcomes.get(lane).moves)) {
        throw DeviceException.wrongAnswer(
            "the moves of game " + (firstGame + lane) + " came back changed");
      }
    }
  }

  void free() {
    buffers.forEach(device::free);
  }

  private boolean hasReceipt(int lane) {
    return records[lane * setup.recordWords + MatchKernel.RECEIPT] == input[MatchKernel.NONCE];
  }

  /** Nonsense from a device must not keep the host launching for ever. */
  private void checkRecord(int lane) {
    int phase = records[lane * setup.recordWords + MatchKernel.PHASE];
    int plies = records[lane * setup.recordWords + MatchKernel.PLIES];
    boolean known =
        phase == MatchKernel.SEARCHING
            || phase == MatchKernel.CHOSEN
            || phase == MatchKernel.FINISHED;
    if (!known || plies < 0 || plies > setup.maxPlies()) {
      throw DeviceException.wrongAnswer(
          "the record of game " + (firstGame + lane) + " makes no sense");
    }
  }
}
