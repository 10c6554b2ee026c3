package dev.manyplay.internal.learn;

import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.layers.DenseLayers;
import dev.manyplay.internal.layers.NetworkShape;
import dev.manyplay.internal.network.FeatureTable;
import dev.manyplay.internal.network.GameSurvey;
import dev.manyplay.internal.network.Model;
import dev.manyplay.internal.playout.RandomStream;
import dev.manyplay.internal.schedule.CommandList;
import dev.manyplay.internal.schedule.Device;
import dev.manyplay.internal.schedule.LaunchSizer;
import java.util.Arrays;
import java.util.List;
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
  private final int optimiser;
  private final int weights;
  private final int biases;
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
    schedule = device.allocate(Kind.INT, recipe.updatesPerCycle() * LearnerKernels.UPDATE_WORDS);
    features = device.upload(FeatureTable.padded(recipe.encoding));
    symmetries = device.upload(symmetries(recipe.survey));
    optimiser = device.upload(restored);
    weights = device.allocate(Kind.BYTE, shape.weightCount());
    biases = device.allocate(Kind.INT, shape.biasCount());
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
    float[] optimiser = new float[LearnerKernels.PARTS * shape.parameterCount()];
    RandomStream random = new RandomStream();
    random.family(recipe.config.seed, -1);
    random.start(0);
    for (int layer = 0; layer < shape.layers(); layer++) {
      float gain = layer == 0 ? 1 : layer <= shape.depth() ? 0.3f : 0.1f;
      float reach = gain * (float) Math.sqrt(6.0 / shape.inputsOf(layer));
      for (int i = 0; i < shape.inputsOf(layer) * shape.outputsOf(layer); i++) {
        optimiser[shape.weightsAt(layer) + i] = reach * (2 * random.nextFloat() - 1);
      }
    }
    int count = shape.parameterCount();
    System.arraycopy(optimiser, 0, optimiser, LearnerKernels.AVERAGE * count, count);
    return optimiser;
  }

  static Model initialModel(Recipe recipe, float[] optimiser) {
    Model model = blankModel(recipe);
    int[] control = control(recipe);
    for (int i = 0; i < recipe.shape.parameterCount(); i++) {
      LearnerKernels.store(i, control, optimiser[i], model.weights, model.biases);
    }
    return model;
  }

  private static Model blankModel(Recipe recipe) {
    NetworkShape shape = recipe.shape;
    return new Model(
        recipe.encoding, shape, new byte[shape.weightCount()], new int[shape.biasCount()]);
  }

  private static int[] control(Recipe recipe) {
    int[] words = new int[LearnerKernels.CONTROL_WORDS];
    words[LearnerKernels.BATCH] = recipe.batch;
    words[LearnerKernels.INPUTS] = recipe.shape.inputs();
    words[LearnerKernels.OUTPUTS] = recipe.shape.outputs();
    words[LearnerKernels.WEIGHTS] = recipe.shape.weightCount();
    words[LearnerKernels.PARAMETERS] = recipe.shape.parameterCount();
    words[LearnerKernels.SYMMETRIES] = recipe.survey.inputMaps().length;
    words[LearnerKernels.PLAYERS] = recipe.sample.players;
    words[LearnerKernels.MOVES_AT] = recipe.sample.movesAt;
    words[LearnerKernels.SAMPLE_WORDS] = recipe.sample.words;
    return words;
  }

  float[] readOptimiser() {
    float[] floats = new float[LearnerKernels.PARTS * shape.parameterCount()];
    device.execute(List.of(new Command.Read(optimiser, 0, floats, 0, floats.length)));
    return floats;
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
    int[] words = new int[recipe.updatesPerCycle() * LearnerKernels.UPDATE_WORDS];
    for (int i = 0; i < recipe.updatesPerCycle(); i++) {
      long update = cycle * recipe.updatesPerCycle() + i + 1;
      double rate = recipe.rate(update);
      double unbiased =
          Math.sqrt(1 - StrictMath.pow(LearnerKernels.BETA2, (double) update))
              / (1 - StrictMath.pow(LearnerKernels.BETA1, (double) update));
      int at = i * LearnerKernels.UPDATE_WORDS;
      words[at + LearnerKernels.FIRST_SAMPLE] = runs[i % runs.length];
      words[at + LearnerKernels.SALT] = random.nextBits();
      words[at + LearnerKernels.STEP] = Float.floatToIntBits((float) (rate * unbiased));
      words[at + LearnerKernels.DECAY] =
          Float.floatToIntBits((float) (1 - rate * Recipe.WEIGHT_DECAY));
      words[at + LearnerKernels.AVERAGING] = Float.floatToIntBits((float) Recipe.averaging(update));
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
      header[LearnerKernels.SLICES] = layers.slices();
      commands.write(schedule, 0, plan, 0, plan.length);
      commands.write(losses, 0, gathered.clone(), 0, gathered.length);
    }

    /** Learns for about one launch's time, and returns whether more is left. */
    boolean advance() {
      int updates = (int) Math.min(sizer.limit(), recipe.updatesPerCycle() - done);
      if (done == 0) {
        round(LearnerKernels.MASTER);
      }
      header[LearnerKernels.UPDATE] = done;
      int encode = LearnerStage.ENCODE.on(device);
      int loss = LearnerStage.LOSS.on(device);
      int step = LearnerStage.STEP.on(device);
      for (int i = 0; i < updates; i++) {
        update(encode, loss, step);
      }
      sizer.record(updates, commands.run());
      done += updates;
      if (done < recipe.updatesPerCycle()) {
        return true;
      }
      round(LearnerKernels.AVERAGE);
      commands.read(weights, 0, model.weights, 0, model.weights.length);
      commands.read(biases, 0, model.biases, 0, model.biases.length);
      commands.read(losses, 0, gathered, 0, gathered.length);
      commands.run();
      for (int at = LearnerKernels.RECEIPT; at < gathered.length; at += LearnerKernels.LOSS_WORDS) {
        if (!commands.isComplete(gathered[at])) {
          throw DeviceException.wrongAnswer("an update left out one of its samples");
        }
      }
      return false;
    }

    private void round(int part) {
      header[LearnerKernels.PART] = part;
      commands.launch(
          LearnerStage.ROUND.on(device), shape.parameterCount(), optimiser, weights, biases);
    }

    private void update(int encode, int loss, int step) {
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
      layers.forward(commands, weights, biases, rows);
      commands.launchWithReceipts(
          loss,
          rows,
          schedule,
          window,
          symmetries,
          layers.outputs(),
          layers.outputGradients(),
          losses);
      layers.backward(commands, weights);
      commands.launch(
          step, shape.parameterCount(), schedule, layers.gradients(), optimiser, weights, biases);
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
