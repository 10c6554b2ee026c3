package dev.manyplay.internal.swarm.kernel;

import static dev.manyplay.internal.swarm.kernel.AgentAvoidance.TINY;
import static dev.manyplay.internal.swarm.kernel.Layout.putReal;
import static dev.manyplay.internal.swarm.kernel.Layout.real;

import dev.manyplay.internal.kernel.Terminates;
import dev.manyplay.internal.layers.NetworkShape;

/**
 * What a network sees of an agent, and what its outputs mean; docs/distill.md has the table.
 *
 * <p>The inputs are groups of four bytes: two for the agent, and one for each half-plane, the most
 * pressing first. That order follows from the half-planes alone, so the order of the neighbours
 * never shows. All is in parts of the top speed, in a frame whose x axis is the wish, and whose y
 * axis is on the side of the first normal. Each group begins with a vector, and the outputs say how
 * much of each to add to the wish.
 */
@Terminates
public final class Observation {
  public static final int GROUPS = 16;
  public static final int GROUP_BYTES = 4;
  public static final int INPUTS = GROUPS * GROUP_BYTES;

  /** One for each group, and one for each axis. */
  public static final int OUTPUTS = GROUPS + 2;

  /** The outputs of a row, with their padding. */
  public static final int ROW_OUTPUTS = NetworkShape.TILE;

  /** The length of a normal among the inputs, and of an axis. */
  public static final int UNIT = NetworkShape.MOST_BYTE;

  /** The output that adds a whole normal. */
  private static final int WHOLE = 512;

  /**
   * The first group's vector is followed by what rounding took from it, in these parts. In a crowd,
   * the best velocity is nearer to the present one than a byte can tell.
   */
  public static final int FINE = 16;

  /** What a sum of outputs times inputs, in fine parts, is in top speeds. */
  public static final float CORRECTION_SCALE = 1f / (WHOLE * UNIT * FINE);

  private static final int AGENT_GROUPS = 2;
  private static final int VELOCITY_UNIT = 64;

  /** The first output at which the correction leads back to the present velocity. */
  public static final int KEEP_VELOCITY = WHOLE * UNIT / VELOCITY_UNIT;

  private static final float WISH_BREACH_UNIT = 64;
  private static final float PRESENT_BREACH_UNIT = 256;

  /** Half-planes are ordered by their breach this far from the present velocity to the wish. */
  private static final float LOOK_AHEAD = 0.5f;

  // The wish within the top speed, and the frame.
  float wishX;
  float wishY;
  float handedness;
  private float axisX;
  private float axisY;
  private float topSpeed;

  /** Turns top speeds into 1. */
  float scale;

  // What propose() found.
  float proposalX;
  float proposalY;

  Observation() {}

  /** Returns one coordinate of the correction of the wish, in the frame and in top speeds. */
  public static float correction(int axis, int row, byte[] inputs, short[] outputs) {
    int sum = UNIT * outputs[row * ROW_OUTPUTS + GROUPS + axis];
    for (int group = 0; group < GROUPS; group++) {
      sum += outputs[row * ROW_OUTPUTS + group] * inputs[row * INPUTS + group * GROUP_BYTES + axis];
    }
    sum = FINE * sum + outputs[row * ROW_OUTPUTS] * inputs[row * INPUTS + 2 + axis];
    return (float) sum * CORRECTION_SCALE;
  }

  /** Returns the correction that would keep the present velocity, in the same way. */
  public static float inertia(int axis, int row, byte[] inputs) {
    int at = row * INPUTS + axis;
    return (float) (FINE * inputs[at] + inputs[at + 2]) * (1f / (FINE * VELOCITY_UNIT));
  }

  void face(float x, float y, float speed) {
    float square = x * x + y * y;
    boolean moves = square > TINY;
    float length = moves ? (float) Math.sqrt(square) : 1;
    axisX = moves ? x / length : 1;
    axisY = moves ? y / length : 0;
    wishX = square > speed * speed ? axisX * speed : x;
    wishY = square > speed * speed ? axisY * speed : y;
    topSpeed = speed;
    scale = speed * speed > TINY ? 1 / speed : 0;
  }

  float along(float x, float y) {
    return axisX * x + axisY * y;
  }

  float across(float x, float y) {
    return handedness * (axisX * y - axisY * x);
  }

  /**
   * Settles the handedness, and writes the row of an agent with this present velocity.
   *
   * @param pressures room for a word for each half-plane
   */
  void write(VelocityProgram program, float vx, float vy, int[] pressures, int row, byte[] inputs) {
    float aheadX = vx + LOOK_AHEAD * (wishX - vx);
    float aheadY = vy + LOOK_AHEAD * (wishY - vy);
    int shown = 0;
    float highest = Float.NEGATIVE_INFINITY;
    handedness = 1;
    for (int plane = 0; plane < program.size; plane++) {
      // A half-plane that allows every speed is left out.
      boolean matters = program.offsets[plane] > -topSpeed;
      float pressure = matters ? breach(program, plane, aheadX, aheadY) : Float.NEGATIVE_INFINITY;
      putReal(pressures, plane, pressure);
      shown += pressure > Float.NEGATIVE_INFINITY ? 1 : 0;
      if (pressure > highest) {
        highest = pressure;
        handedness = axisX * program.normalsY[plane] < axisY * program.normalsX[plane] ? -1 : 1;
      }
    }
    int at = row * INPUTS;
    float unit = VELOCITY_UNIT * scale;
    writeFinely(along(vx - wishX, vy - wishY) * unit, at, inputs);
    writeFinely(across(vx - wishX, vy - wishY) * unit, at + 1, inputs);
    inputs[at + GROUP_BYTES] = toByte(along(vx, vy) * unit);
    inputs[at + GROUP_BYTES + 1] = toByte(across(vx, vy) * unit);
    inputs[at + GROUP_BYTES + 2] = toByte(along(wishX, wishY) * unit);
    inputs[at + GROUP_BYTES + 3] = toByte((float) Math.sqrt(vx * vx + vy * vy) * unit);
    for (int plane = 0; plane < program.size; plane++) {
      int group = AGENT_GROUPS + rank(plane, program.size, pressures);
      if (real(pressures, plane) > Float.NEGATIVE_INFINITY && group < GROUPS) {
        int to = at + group * GROUP_BYTES;
        inputs[to] = toByte(along(program.normalsX[plane], program.normalsY[plane]) * UNIT);
        inputs[to + 1] = toByte(across(program.normalsX[plane], program.normalsY[plane]) * UNIT);
        inputs[to + 2] = toByte(breach(program, plane, wishX, wishY) * scale * WISH_BREACH_UNIT);
        inputs[to + 3] = toByte(breach(program, plane, vx, vy) * scale * PRESENT_BREACH_UNIT);
      }
    }
    for (int i = (AGENT_GROUPS + shown) * GROUP_BYTES; i < INPUTS; i++) {
      inputs[at + i] = 0;
    }
  }

  void propose(int row, byte[] inputs, short[] outputs) {
    float along = correction(0, row, inputs, outputs) * topSpeed;
    float across = correction(1, row, inputs, outputs) * topSpeed * handedness;
    proposalX = wishX + (along * axisX - across * axisY);
    proposalY = wishY + (along * axisY + across * axisX);
  }

  /** Equal pressures keep the order of the half-planes, which is by distance and then by id. */
  private static int rank(int plane, int planes, int[] pressures) {
    float own = real(pressures, plane);
    int rank = 0;
    for (int other = 0; other < planes; other++) {
      float theirs = real(pressures, other);
      rank += theirs > own || (theirs == own && other < plane) ? 1 : 0;
    }
    return rank;
  }

  private static float breach(VelocityProgram program, int plane, float vx, float vy) {
    return program.offsets[plane] - (program.normalsX[plane] * vx + program.normalsY[plane] * vy);
  }

  private static void writeFinely(float value, int at, byte[] inputs) {
    byte rounded = toByte(value);
    inputs[at] = rounded;
    inputs[at + 2] = toByte((value - rounded) * FINE);
  }

  private static byte toByte(float value) {
    float within = value > UNIT ? UNIT : value < -UNIT ? -UNIT : value;
    return (byte) (int) (within + (within < 0 ? -0.5f : 0.5f));
  }
}
