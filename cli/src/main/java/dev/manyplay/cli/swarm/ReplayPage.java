package dev.manyplay.cli.swarm;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.manyplay.cli.io.Html;
import dev.manyplay.cli.io.Json;
import dev.manyplay.cli.io.NamedValues;
import dev.manyplay.cli.swarm.Scene.Agent;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** Evenly spaced frames of a run, within a fixed size, written as one page that plays them. */
public final class ReplayPage {
  private static final int MOST_AGENTS = 30_000;
  private static final int MOST_POINTS = 3_000_000;
  private static final int MOST_FRAMES = 600;
  private static final int LEVELS = 0xFFFF;

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Frame(int step, float[] xy) {}

  private final Scene scene;
  private final int[] shown;
  private final int mostFrames;
  private final List<Frame> frames = new ArrayList<>();
  private int stride = 1;

  public ReplayPage(Scene scene) {
    this.scene = scene;
    int count = Math.min(scene.size(), MOST_AGENTS);
    shown = IntStream.range(0, count).map(i -> (int) ((long) i * scene.size() / count)).toArray();
    mostFrames = Math.min(MOST_FRAMES, MOST_POINTS / Math.max(1, count));
  }

  boolean wants(int step) {
    return step % stride == 0;
  }

  /** When the frames are too many, every other one goes: the run's length is not known ahead. */
  void record(int step, float[] positions) {
    if (frames.size() >= mostFrames) {
      stride *= 2;
      frames.removeIf(frame -> !wants(frame.step));
    }
    float[] xy = new float[2 * shown.length];
    for (int i = 0; i < shown.length; i++) {
      System.arraycopy(positions, 2 * shown[i], xy, 2 * i, 2);
    }
    frames.add(new Frame(step, xy));
  }

  public void write(Writer out) throws IOException {
    String page;
    try (InputStream template = ReplayPage.class.getResourceAsStream("replay.html")) {
      page = new String(Objects.requireNonNull(template).readAllBytes(), UTF_8);
    }
    // The page is made to be passed on, so it names the file without its folders.
    String name = scene.name.replaceFirst(".*[/\\\\]", "");
    String title = "%s: %,d agents".formatted(name, scene.size());
    title += shown.length < scene.size() ? ", %,d shown".formatted(shown.length) : "";
    String[] halves = page.split("\\{\\{data}}", -1);
    out.write(halves[0].replace("{{title}}", Html.escape(title)));
    Json.print(out, data());
    out.write(halves[1]);
  }

  /** Holds numbers and Base64 only, so nothing in it can end its script element. */
  private NamedValues data() {
    float[] low = {Float.MAX_VALUE, Float.MAX_VALUE};
    float[] high = {-Float.MAX_VALUE, -Float.MAX_VALUE};
    frames.forEach(frame -> stretch(low, high, frame.xy));
    scene.outlines.forEach(outline -> stretch(low, high, outline.xy()));
    if (low[0] > high[0]) {
      stretch(low, high, new float[2]);
    }
    double[] size = {
      Math.max(1, (double) high[0] - low[0]), Math.max(1, (double) high[1] - low[1])
    };
    ByteBuffer points = ByteBuffer.allocate(frames.size() * shown.length * 2 * Short.BYTES);
    for (Frame frame : frames) {
      for (int i = 0; i < frame.xy.length; i++) {
        points.putShort(
            (short) Math.round(((double) frame.xy[i] - low[i % 2]) / size[i % 2] * LEVELS));
      }
    }
    List<Agent> agents = IntStream.of(shown).mapToObj(scene.agents::get).toList();
    return new NamedValues()
        .put("origin", low)
        .put("yDown", scene.yDown)
        .put("goals", agents.stream().map(ReplayPage::goal).toList())
        .put("size", size)
        .put("steps", frames.stream().map(Frame::step).toList())
        .put("radii", agents.stream().map(Agent::radius).toList())
        .put("hues", agents.stream().map(ReplayPage::hue).toList())
        .put(
            "outlines",
            scene.outlines.stream()
                .map(
                    line ->
                        new NamedValues().put("xy", line.xy()).put("enclosure", line.enclosure()))
                .toList())
        .put("points", Base64.getEncoder().encodeToString(points.array()));
  }

  private static List<Float> goal(Agent agent) {
    return agent.hasGoal() ? List.of(agent.aimX(), agent.aimY()) : List.of();
  }

  /** Colours an agent by the direction that it wants to go, in steps of five degrees. */
  private static int hue(Agent agent) {
    double x = agent.aimX() - (agent.hasGoal() ? agent.x() : 0);
    double y = agent.aimY() - (agent.hasGoal() ? agent.y() : 0);
    return Math.floorMod(Math.round(Math.toDegrees(StrictMath.atan2(y, x)) / 5) * 5 + 200, 360);
  }

  private static void stretch(float[] low, float[] high, float[] xy) {
    for (int i = 0; i < xy.length; i++) {
      low[i % 2] = Math.min(low[i % 2], xy[i]);
      high[i % 2] = Math.max(high[i % 2], xy[i]);
    }
  }
}
