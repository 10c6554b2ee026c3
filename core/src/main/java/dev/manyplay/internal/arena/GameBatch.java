package dev.manyplay.internal.arena;

import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.schedule.CommandList;
import dev.manyplay.internal.schedule.Device;
import dev.manyplay.internal.schedule.LaunchSizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Consecutive games in one device's memory, and the launches that move them on. */
final class GameBatch {
  static final int NO_LANE = -1;

  /** Networks run for finished games too, so the host looks this often whether any is left. */
  private static final int MOST_EVALUATIONS = 32;

  private static final int LOG_PIECE = 1 << 16;

  /** Cheap steps, such as random opening moves, may be followed by costly ones. */
  private static final int MOST_GROWTH = 4;

  private final MatchSetup setup;
  private final Device device;
  private final int firstGame;
  private final int[] header;
  private final int[] records;
  private final int recordBuffer;
  private final int regionBuffer;
  private final int logBuffer;
  private final CommandList commands;
  private final LaunchSizer sizer;
  private final @Nullable MatchNetworks networks;
  private int lanes;
  private long stepsPlayed;

  GameBatch(MatchSetup setup, Device device, int firstGame, int games) {
    this.setup = setup;
    this.device = device;
    this.firstGame = firstGame;
    lanes = games;
    int[] input = setup.input(firstGame, games);
    int inputBuffer = device.allocate(Kind.INT, input.length);
    header = Arrays.copyOf(input, MatchKernel.HEADER_WORDS);
    records = new int[games * setup.recordWords];
    recordBuffer = device.allocate(Kind.INT, records.length);
    regionBuffer = device.allocate(Kind.INT, games * setup.regionWords);
    logBuffer = device.allocate(Kind.INT, Math.max(1, games * setup.logWords));
    sizer = device.newSizer(1, MOST_GROWTH);
    commands = new CommandList(device, inputBuffer, header);
    if (input.length > header.length) {
      commands.write(
          inputBuffer, header.length, input, header.length, input.length - header.length);
    }
    // A cleared record starts its game.
    commands.write(recordBuffer, 0, records, 0, records.length);
    networks = setup.hasNetworks() ? new MatchNetworks(setup, device, games, commands) : null;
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
  int launch(int kernel) {
    if (stepsPlayed > setup.mostSteps()) {
      throw DeviceException.wrongAnswer("a game has had more steps than any can take");
    }
    int steps = (int) Math.min(sizer.limit(), device.facts().mostPerLane());
    if (networks == null) {
      stepsPlayed += steps;
      header[MatchKernel.STEPS] = steps;
      commands.launchWithReceipts(kernel, lanes, recordBuffer, regionBuffer, logBuffer);
    } else {
      int each = (int) Math.min(steps, setup.stepsPerEvaluation());
      int launches = Math.min(steps / each, MOST_EVALUATIONS);
      header[MatchKernel.STEPS] = each;
      for (int i = 0; i < launches; i++) {
        networks.launch(commands, kernel, lanes, recordBuffer, regionBuffer, logBuffer);
      }
      // A lane that asks a network takes just one step.
      stepsPlayed += launches;
      steps = launches * each;
    }
    commands.read(recordBuffer, 0, records, 0, lanes * setup.recordWords);
    sizer.record(steps, commands.run());
    for (int lane = 0; lane < lanes; lane++) {
      if (!commands.isComplete(records[lane * setup.recordWords + MatchKernel.RECEIPT])) {
        return lane;
      }
      checkRecord(lane);
    }
    return NO_LANE;
  }

  void keepLanesBelow(int lane) {
    lanes = lane;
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
    int width = header[MatchKernel.LOG_LANES];
    int rows = Math.min(longest, Math.max(1, LOG_PIECE / width));
    int[] piece = new int[rows * width];
    for (int first = 0; first < longest; first += rows) {
      int end = Math.min(first + rows, longest);
      device.execute(
          List.of(new Command.Read(logBuffer, first * width, piece, 0, (end - first) * width)));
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

  /** Nonsense from a device must not keep the host launching for ever. */
  private void checkRecord(int lane) {
    int phase = records[lane * setup.recordWords + MatchKernel.PHASE];
    int plies = records[lane * setup.recordWords + MatchKernel.PLIES];
    boolean known =
        phase == MatchKernel.SEARCHING
            || phase == MatchKernel.EVALUATING
            || phase == MatchKernel.CHOSEN
            || phase == MatchKernel.FINISHED;
    if (!known || plies < 0 || plies > setup.maxPlies()) {
      throw DeviceException.wrongAnswer(
          "the record of game " + (firstGame + lane) + " makes no sense");
    }
  }
}
