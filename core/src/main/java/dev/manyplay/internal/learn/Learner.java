package dev.manyplay.internal.learn;

import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.layers.DenseLayers;
import dev.manyplay.internal.layers.NetworkShape;
import dev.manyplay.internal.layers.Optimiser;
import dev.manyplay.internal.network.FeatureTable;
import dev.manyplay.internal.network.GameSurvey;
import dev.manyplay.internal.network.Model;
import dev.manyplay.internal.playout.RandomStream;
import dev.manyplay.internal.schedule.CommandList;
import dev.manyplay.internal.schedule.Device;
import dev.manyplay.internal.schedule.LaunchSizer;
import java.util.Arrays;
import java.util.stream.IntStream;

/** The replay window and the optimiser in one device's memory. Used on that device's thread. */
final class Learner {

  /** The network after a cycle, and the means of its losses. */
  record Result(Model model, double policyLoss, double valueLoss) {}

  final int window;

  private final Recipe recipe;
  private final NetworkShape shape;
  private final Device device;
  private final DenseLayers layers;
  private final LaunchSizer sizer;
  private final int control;
  private final int schedule;
  private final int features;
  private final int symmetries;
  private final Optimiser optimiser;
  private final int losses;

  Learner(Recipe recipe, Device device, float[] restored) {
    this.recipe = recipe;
    this.device = device;
    shape = recipe.shape;
    DenseLayers.prepare(device, true);
    for (LearnerStage stage : LearnerStage.values()) {
      stage.on(device);
    }
    layers = new DenseLayers(device, shape, recipe.batch, true);
    sizer = device.newSizer(1, LaunchSizer.USUAL_GROWTH);
    window =
        device.allocate(Kind.INT, Recipe.WINDOW * recipe.samplesPerCycle() * recipe.sample.words);
    control = device.allocate(Kind.INT, LearnerKernels.CONTROL_WORDS);
    schedule = device.allocate(Kind.INT, recipe.updatesPerCycle() * Optimiser.Update.WORDS);
    features = device.upload(FeatureTable.padded(recipe.encoding));
    symmetries = device.upload(symmetries(recipe.survey));
    optimiser = new Optimiser(device, shape, restored);
    losses = device.allocate(Kind.INT, recipe.batch * LearnerKernels.LOSS_WORDS);
  }

  private static int[] symmetries(GameSurvey survey) {
    return IntStream.range(0, survey.inputMaps().length)
        .flatMap(
            i ->
                IntStream.concat(
                    Arrays.stream(survey.inputMaps()[i]), Arrays.stream(survey.outputMaps()[i])))
        .toArray();
  }

  /** Returns the optimiser of a new run: He's weights, with small residual and last layers. */
  static float[] initialOptimiser(Recipe recipe) {
    NetworkShape shape = recipe.shape;
    return Optimiser.initialState(
        shape, recipe.config.seed, layer -> layer == 0 ? 1 : layer <= shape.depth() ? 0.3f : 0.1f);
  }

  static Model initialModel(Recipe recipe, float[] optimiser) {
    Model model = blankModel(recipe);
    Optimiser.roundAverage(optimiser, model.weights, model.biases);
    return model;
  }

  private static Model blankModel(Recipe recipe) {
    NetworkShape shape = recipe.shape;
    return new Model(
        recipe.encoding, shape, new byte[shape.weightCount()], new int[shape.biasCount()]);
  }

  private static int[] control(Recipe recipe) {
    int[] words = new int[LearnerKernels.CONTROL_WORDS];
    words[LearnerKernels.INPUTS] = recipe.shape.inputs();
    words[LearnerKernels.OUTPUTS] = recipe.shape.outputs();
    words[LearnerKernels.SYMMETRIES] = recipe.survey.inputMaps().length;
    words[LearnerKernels.PLAYERS] = recipe.sample.players;
    words[LearnerKernels.MOVES_AT] = recipe.sample.movesAt;
    words[LearnerKernels.SAMPLE_WORDS] = recipe.sample.words;
    return words;
  }

  float[] readOptimiser() {
    return optimiser.readState();
  }

  /**
   * Neighbours in the window are of different games, so any run of samples makes a batch. A cycle
   * takes the runs in a random order.
   */
  private int[] plan(long cycle) {
    int samples = (int) Math.min(Recipe.WINDOW, cycle + 1) * recipe.samplesPerCycle();
    int[] runs = new int[(samples - 1) / recipe.batch + 1];
    RandomStream random = new RandomStream();
    random.family(recipe.config.seed, -2);
    random.start(cycle);
    for (int i = 0; i < runs.length; i++) {
      int other = random.nextInt(i + 1);
      runs[i] = runs[other];
      runs[other] = Math.min(i * recipe.batch, samples - recipe.batch);
    }
    int[] words = new int[recipe.updatesPerCycle() * Optimiser.Update.WORDS];
    for (int i = 0; i < recipe.updatesPerCycle(); i++) {
      long update = cycle * recipe.updatesPerCycle() + i + 1;
      new Optimiser.Update(
              update,
              runs[i % runs.length],
              random.nextBits(),
              recipe.rate(update),
              Recipe.WEIGHT_DECAY,
              Recipe.averaging(update))
          .writeTo(words, i);
    }
    return words;
  }

  /** The updates of one cycle. */
  final class Cycle {
    private final int[] header = control(recipe);
    private final CommandList commands = new CommandList(device, control, header);
    private final int[] gathered = new int[recipe.batch * LearnerKernels.LOSS_WORDS];
    private final Model model = blankModel(recipe);
    private int done;

    Cycle(long cycle) {
      int[] plan = plan(cycle);
      commands.write(schedule, 0, plan, 0, plan.length);
      commands.write(losses, 0, gathered.clone(), 0, gathered.length);
    }

    /** Learns for about one launch's time, and returns whether more is left. */
    boolean advance() {
      int updates = (int) Math.min(sizer.limit(), recipe.updatesPerCycle() - done);
      if (done == 0) {
        optimiser.round(commands, header, false);
      }
      optimiser.describe(header, layers, recipe.batch, done);
      int encode = LearnerStage.ENCODE.on(device);
      int loss = LearnerStage.LOSS.on(device);
      Runnable descent = optimiser.descent(commands, layers, schedule);
      for (int i = 0; i < updates; i++) {
        queueLoss(encode, loss);
        descent.run();
      }
      sizer.record(updates, commands.run());
      done += updates;
      if (done < recipe.updatesPerCycle()) {
        return true;
      }
      optimiser.round(commands, header, true);
      commands.read(optimiser.weights, 0, model.weights, 0, model.weights.length);
      commands.read(optimiser.biases, 0, model.biases, 0, model.biases.length);
      commands.read(losses, 0, gathered, 0, gathered.length);
      commands.run();
      for (int at = LearnerKernels.RECEIPT; at < gathered.length; at += LearnerKernels.LOSS_WORDS) {
        if (!commands.isComplete(gathered[at])) {
          throw DeviceException.wrongAnswer("an update left out one of its samples");
        }
      }
      return false;
    }

    private void queueLoss(int encode, int loss) {
      int rows = recipe.batch;
      commands.launch(
          encode,
          rows / LearnerKernels.ROWS_PER_LANE * (shape.inputs() + shape.outputs()),
          schedule,
          window,
          features,
          symmetries,
          layers.inputs(),
          layers.outputGradients());
      layers.forward(commands, optimiser.weights, optimiser.biases, rows);
      commands.launchWithReceipts(
          loss,
          rows,
          schedule,
          window,
          symmetries,
          layers.outputs(),
          layers.outputGradients(),
          losses);
    }

    Result result() {
      return new Result(model, mean(LearnerKernels.POLICY_LOSS), mean(LearnerKernels.VALUE_LOSS));
    }

    private double mean(int loss) {
      double sum = 0;
      for (int at = loss; at < gathered.length; at += LearnerKernels.LOSS_WORDS) {
        sum += Float.intBitsToFloat(gathered[at]);
      }
      return sum / recipe.batch / recipe.updatesPerCycle();
    }
  }
}
