package dev.manyplay.internal.swarm.kernel;

import dev.manyplay.internal.kernel.LaunchProof;

/** Where each value sits in the buffers of a swarm. Floats in int buffers are stored as bits. */
public final class Layout {
  private Layout() {}

  /** Reads a float from an int buffer. */
  public static float real(int[] buffer, int at) {
    return Float.intBitsToFloat(buffer[at]);
  }

  public static void putReal(int[] buffer, int at, float value) {
    buffer[at] = Float.floatToRawIntBits(value);
  }

  /** The floats that a step changes, by slot. */
  public static final class Motion {
    public static final int X = 0;
    public static final int Y = 1;
    public static final int VX = 2;
    public static final int VY = 3;
    public static final int WORDS = 4;

    /** The x of an agent that another device is moving. */
    public static final float ABSENT = Float.POSITIVE_INFINITY;

    private Motion() {}
  }

  /** What only the host changes, by slot. */
  public static final class Traits {
    public static final int ID = 0;
    public static final int RADIUS = 1;
    public static final int TOP_SPEED = 2;

    /** {@link #HAS_GOAL}, and the priority where a {@link Standing} has it. */
    public static final int FLAGS = 3;

    /** Set if the aim is a goal, and not a preferred velocity. */
    public static final int HAS_GOAL = 1;

    public static final int AIM_X = 4;
    public static final int AIM_Y = 5;
    public static final int WORDS = 6;

    private Traits() {}
  }

  /** An agent as a step sees it, in grid order. Positions have a buffer of their own. */
  public static final class Body {
    public static final int ID = 0;
    public static final int VX = 1;
    public static final int VY = 2;
    public static final int RADIUS = 3;
    public static final int TOP_SPEED = 4;
    public static final int WISH_X = 5;
    public static final int WISH_Y = 6;

    /** -1 for a ghost, which is seen but not moved. */
    public static final int SLOT = 7;

    public static final int WORDS = 8;

    private Body() {}
  }

  /**
   * An agent's claim to go first, as one int in grid order: its priority, then the stage of its
   * journey, then a hash of its goal. It is kept apart from the body, as few steps read it.
   */
  public static final class Standing {
    public static final int PRIORITY_SHIFT = 23;
    public static final int HIGHEST_PRIORITY = 255;
    static final int STAGE_SHIFT = 21;
    static final int GOAL_MASK = (1 << STAGE_SHIFT) - 1;

    static final int NO_GOAL = 0;
    static final int ARRIVED = 1;
    static final int UNDER_WAY = 2;

    private Standing() {}

    static int priority(int standing) {
      return standing >> PRIORITY_SHIFT;
    }

    static int stage(int standing) {
      return (standing >> STAGE_SHIFT) & 3;
    }
  }

  /** An agent on its way between devices: its slot, then its {@link Motion}. */
  public static final class PackedAgent {
    public static final int SLOT = 0;
    public static final int MOTION = 1;
    public static final int WORDS = MOTION + Motion.WORDS;

    private PackedAgent() {}
  }

  /** An edit on its way to a device: a slot, then its {@link Traits}. */
  public static final class TraitEdit {
    public static final int SLOT = 0;
    public static final int TRAITS = 1;
    public static final int WORDS = TRAITS + Traits.WORDS;

    private TraitEdit() {}
  }

  /** What a spot check learns of an agent: what the last step saw of it, and made of it. */
  public static final class Probe {
    public static final int SLOT = 0;

    /** 0 for a ghost. */
    public static final int MOVED = 1;

    public static final int WISH_X = 2;
    public static final int WISH_Y = 3;

    /** Its {@link Motion} before the step, and after it. */
    public static final int BEFORE = 4;

    public static final int AFTER = BEFORE + Motion.WORDS;
    public static final int WORDS = AFTER + Motion.WORDS;

    private Probe() {}
  }

  /**
   * What waits for an agent while the network runs. Each word has a run of its own, with a place
   * for every row, so that a GPU's lanes write side by side.
   */
  public static final class Pending {
    /** The launch's nonce, from when the agent is observed until it moves. */
    static final int RECEIPT = 0;

    static final int PLANE_COUNT = 1;
    static final int FIRM_COUNT = 2;
    static final int WISH_X = 3;
    static final int WISH_Y = 4;
    static final int HANDEDNESS = 5;

    /** The half-planes, each a normal and an offset. */
    static final int PLANES = 6;

    static final int PLANE_WORDS = 3;

    private Pending() {}

    public static int words(boolean walled) {
      return PLANES + PLANE_WORDS * SteeringKernel.mostPlanes(walled);
    }
  }

  /** One agent in one step, with the teacher's answer. Velocities are in parts of top speed. */
  public static final class Sample {
    /** The network's inputs, four to a word with the first lowest. */
    public static final int INPUTS = 0;

    /** The teacher's correction of the wish, in the frame of the {@link Observation}. */
    public static final int LABEL_X = Observation.INPUTS / Integer.BYTES;

    public static final int LABEL_Y = LABEL_X + 1;

    /** Training needs only the words before this. */
    public static final int TRAINING_WORDS = LABEL_Y + 1;

    /** How far the network's velocity is from the teacher's, alone and behind the shield. */
    public static final int ERROR = TRAINING_WORDS;

    public static final int SHIELDED_ERROR = ERROR + 1;
    public static final int X = SHIELDED_ERROR + 1;
    public static final int Y = X + 1;
    public static final int WORDS = Y + 1;

    private Sample() {}
  }

  /**
   * A node of the wall tree, in depth-first order. A leaf is an edge from A to B with the solid on
   * its left; a branch is a box from corner A to corner B.
   */
  public static final class Wall {
    /** Orders edges at the same distance; -1 for a branch. */
    public static final int RANK = 0;

    public static final int AX = 1;
    public static final int AY = 2;
    public static final int BX = 3;
    public static final int BY = 4;

    /** Branches only: the first node after this one's descendants. */
    public static final int SKIP = 5;

    /** The unit vector from A to B. */
    public static final int ALONG_X = 5;

    public static final int ALONG_Y = 6;

    /** The cosine and sine of the outline's left turn at A, then at B. */
    public static final int TURNS = 7;

    public static final int WORDS = 11;

    private Wall() {}
  }

  /** The computing of one flow field, which spreads from its source a bucket at a time. */
  public static final class Wave {
    public static final int FIELD = 0;
    public static final int SOURCE = 1;

    /** The present bucket and the two that its links can reach each have a queue of cells. */
    public static final int QUEUES = 3;

    /** The sizes of the queues, by bucket. One more is being cleared. */
    public static final int SIZES = 2;

    public static final int SIZE_WORDS = QUEUES + 1;
    public static final int LANES = 32;

    /** For each lane, the bucket that it spreads next. */
    public static final int BUCKET = SIZES + SIZE_WORDS;

    public static final int WORDS = BUCKET + LANES;

    private Wave() {}
  }

  /** The settings of a launch, and the counts that it hands back. */
  public static final class Control {
    public static final int TIME_STEP = LaunchProof.WORDS;
    public static final int STEP_RATE = TIME_STEP + 1;
    public static final int HORIZON_RATE = STEP_RATE + 1;
    public static final int WALL_HORIZON = HORIZON_RATE + 1;
    public static final int WALL_NODES = WALL_HORIZON + 1;
    public static final int RANGE = WALL_NODES + 1;
    public static final int NEIGHBOURS = RANGE + 1;
    public static final int COLUMNS_PER_UNIT = NEIGHBOURS + 1;
    public static final int ROWS_PER_UNIT = COLUMNS_PER_UNIT + 1;

    /** A power of two. */
    public static final int BUCKETS = ROWS_PER_UNIT + 1;

    public static final int ROW_STRIDE = BUCKETS + 1;

    /**
     * {@link Motion#X} or {@link Motion#Y}: the coordinate by which subdomains divide the world.
     */
    public static final int AXIS = ROW_STRIDE + 1;

    /** The device moves agents from here up to, but without, {@link #OWN_TO}. */
    public static final int OWN_FROM = AXIS + 1;

    public static final int OWN_TO = OWN_FROM + 1;

    /** The device sees agents from here to {@link #SEEN_TO}, inclusive. */
    public static final int SEEN_FROM = OWN_TO + 1;

    public static final int SEEN_TO = SEEN_FROM + 1;

    /** No other device sees agents strictly between this and {@link #PRIVATE_TO}. */
    public static final int PRIVATE_FROM = SEEN_TO + 1;

    public static final int PRIVATE_TO = PRIVATE_FROM + 1;

    /** The place in grid order of lane 0, where steering is cut into several launches. */
    public static final int FIRST = PRIVATE_TO + 1;

    /** 1 if some agent may have a priority above 0. */
    public static final int PRIORITIES = FIRST + 1;

    /** 1 if steering reads each agent's {@link Standing}. */
    public static final int STANDINGS = PRIORITIES + 1;

    /** {@link Motion#X} or {@link Motion#VX}: the pair that is read back. */
    public static final int PAIR = STANDINGS + 1;

    /** A spot check takes the agents in a square around the one at this place in grid order. */
    public static final int PROBE_PLACE = PAIR + 1;

    public static final int PROBE_REACH = PROBE_PLACE + 1;

    /** The agents that a network takes at once. */
    public static final int ROWS = PROBE_REACH + 1;

    /** 1 if the network's proposal must keep to the half-planes. */
    public static final int SHIELDED = ROWS + 1;

    /** The corner of the area in which agents navigate. */
    public static final int MAP_X = SHIELDED + 1;

    public static final int MAP_Y = MAP_X + 1;
    public static final int MAP_COLUMNS = MAP_Y + 1;
    public static final int MAP_ROWS = MAP_COLUMNS + 1;
    public static final int MAP_CELL = MAP_ROWS + 1;
    public static final int MAP_CLEARANCE = MAP_CELL + 1;

    /** How many cells an agent looks to each side. */
    public static final int MAP_WINDOW = MAP_CLEARANCE + 1;

    /** Counts the agents packed. */
    public static final int PACKED = 48;

    /** Counts the agents in a spot check's square, whether or not they fit its buffer. */
    public static final int PROBED = PACKED + 1;

    /** Counts the samples written. */
    public static final int LABELLED = PROBED + 1;

    /** Counts the agents moved, in stripes a cache line apart so that threads do not contend. */
    public static final int MOVED = 64;

    public static final int STRIPES = 32;
    public static final int STRIPE_WORDS = 16;
    public static final int WORDS = MOVED + STRIPES * STRIPE_WORDS;

    private Control() {}
  }
}
