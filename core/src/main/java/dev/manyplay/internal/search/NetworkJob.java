package dev.manyplay.internal.search;

import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.kernel.LaunchProof;
import dev.manyplay.internal.layers.DenseLayers;
import dev.manyplay.internal.layers.NetworkShape;
import dev.manyplay.internal.network.DeviceNetwork;
import dev.manyplay.internal.network.HostNetwork;
import dev.manyplay.internal.network.Model;
import dev.manyplay.internal.playout.RandomStream;
import dev.manyplay.internal.schedule.CommandList;
import dev.manyplay.internal.schedule.Device;
import dev.manyplay.internal.schedule.Job;
import dev.manyplay.internal.schedule.Shard;
import java.util.Arrays;

/**
 * Computes a network's outputs on devices, which keep its weights between jobs. A unit is a row.
 */
final class NetworkJob implements Job {
  private static final int MOST_ROWS = 4096;

  /** What a device keeps for a model. */
  private record Loaded(DeviceNetwork network, int mostRows, int control, int observations) {}

  private final NetworkRows rows;
  private final Model model;

  NetworkJob(NetworkRows rows) {
    this.rows = rows;
    model = rows.model;
  }

  @Override
  public long units() {
    return rows.count;
  }

  @Override
  public Object profile() {
    return model.shape;
  }

  @Override
  public void prepare(Device device) {
    DeviceNetwork.prepare(device);
  }

  @Override
  public long fit(Device device, long from, long wanted, long most) {
    return Math.min(wanted, MOST_ROWS);
  }

  @Override
  public Shard run(Device device, long from, long count) {
    Loaded loaded = device.cached(model, Loaded.class, () -> load(device));
    int words = model.encoding.observationWords();
    int each = model.shape.outputs();
    short[] found = new short[(int) count * each];
    CommandList commands = new CommandList(device, loaded.control, new int[LaunchProof.WORDS]);
    for (int done = 0; done < count; done += loaded.mostRows) {
      int part = (int) Math.min(loaded.mostRows, count - done);
      int at = ((int) from + done) * words;
      commands.write(loaded.observations, 0, rows.observations, at, part * words);
      loaded.network.evaluate(commands, loaded.observations, part);
      commands.read(loaded.network.outputs(), 0, found, done * each, part * each);
      commands.run();
    }
    int sample = Math.floorMod(RandomStream.mix(commands.nonce()), (int) count);
    return new Evaluated((int) from, found, sample);
  }

  private Loaded load(Device device) {
    int words = model.encoding.observationWords();
    long rowBytes = DenseLayers.bytesPerRow(model.shape) + (long) Integer.BYTES * words;
    long tiles = Math.min(MOST_ROWS, device.memoryBudget() / rowBytes) / NetworkShape.TILE;
    int mostRows = (int) Math.max(1, tiles) * NetworkShape.TILE;
    Loaded loaded =
        new Loaded(
            new DeviceNetwork(device, model.encoding, model.shape, mostRows),
            mostRows,
            device.allocate(Kind.INT, LaunchProof.WORDS),
            device.allocate(Kind.INT, mostRows * words));
    CommandList commands = new CommandList(device, loaded.control, new int[LaunchProof.WORDS]);
    loaded.network.load(commands, model);
    commands.run();
    return loaded;
  }

  private final class Evaluated implements Shard {
    private final int first;
    private final short[] found;
    private final int sample;

    Evaluated(int first, short[] found, int sample) {
      this.first = first;
      this.found = found;
      this.sample = sample;
    }

    @Override
    public void commit() {
      System.arraycopy(found, 0, rows.outputs, first * model.shape.outputs(), found.length);
    }

    @Override
    public long sampleUnits() {
      return 1;
    }

    @Override
    public void spotCheck() {
      int each = model.shape.outputs();
      short[] expected = new short[each];
      rows.evaluateOn(new HostNetwork(model), first + sample, expected, 0);
      if (!Arrays.equals(expected, 0, each, found, sample * each, (sample + 1) * each)) {
        throw DeviceException.wrongAnswer("a network's outputs differ from the JVM's");
      }
    }
  }
}
