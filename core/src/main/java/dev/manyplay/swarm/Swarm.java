package dev.manyplay.swarm;

import dev.manyplay.Engine;
import dev.manyplay.Report;
import dev.manyplay.internal.engine.Arguments;
import dev.manyplay.internal.engine.EngineCore;
import dev.manyplay.internal.engine.Wrappers;
import dev.manyplay.internal.swarm.AgentStore;
import dev.manyplay.internal.swarm.NavigationArea;
import dev.manyplay.internal.swarm.Obstacles;
import dev.manyplay.internal.swarm.Polygon;
import dev.manyplay.internal.swarm.Simulation;
import dev.manyplay.internal.swarm.Student;
import dev.manyplay.internal.swarm.SwarmLimits;
import dev.manyplay.internal.swarm.World;
import dev.manyplay.internal.swarm.kernel.Layout.Motion;
import dev.manyplay.internal.swarm.kernel.Layout.Standing;
import dev.manyplay.internal.swarm.kernel.Layout.Traits;
import dev.manyplay.internal.swarm.kernel.SteeringKernel;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * Round agents in a plane that avoid each other and walls, by optimal reciprocal collision
 * avoidance (van den Berg, Guy, Lin and Manocha, "Reciprocal n-body collision avoidance"). They
 * find their ways round walls only with {@link Builder#navigation}. One thread at a time.
 *
 * <p>A step is a function of the set of agents and the settings. The devices, their failures and
 * the order in which agents were added never change a bit of it.
 *
 * <p>Agents stay on the devices between steps. Reading positions or velocities moves just those,
 * and a new goal, preferred velocity, top speed or priority just that agent's. The first call after
 * a step that reads or changes anything else copies all agents back, once. Any of them, like a
 * step, may throw {@link CancellationException} if the thread is interrupted, and leaves the swarm
 * usable.
 *
 * <p>On a cluster, steps are put off until a call reads or changes an agent.
 *
 * <p>Coordinates lie within ±1e9, velocities within ±1e6, and radii and top speeds from 0 to 1e6.
 * Any other value, or an unknown id, is an {@link IllegalArgumentException} and changes nothing.
 */
public final class Swarm implements AutoCloseable {
  private final Simulation simulation;
  private boolean closed;

  private Swarm(Simulation simulation) {
    this.simulation = simulation;
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Returns the version of the algorithm. Releases with the same version give the same bits. */
  public static int version() {
    return 2;
  }

  /**
   * Adds an agent that stands still. Its index is the old {@link #size}.
   *
   * @param id any number that no other agent has now; it also orders equally near neighbours
   */
  public void add(int id, float x, float y, float radius, float topSpeed) {
    if (indexOf(id) >= 0) {
      throw new IllegalArgumentException("there is already an agent with the id " + id);
    }
    if (size() == SwarmLimits.AGENTS) {
      throw new IllegalArgumentException("a swarm holds at most " + SwarmLimits.AGENTS + " agents");
    }
    current()
        .add(
            id,
            SwarmLimits.coordinate("x", x),
            SwarmLimits.coordinate("y", y),
            SwarmLimits.magnitude("the radius", radius),
            SwarmLimits.magnitude("the top speed", topSpeed));
  }

  /** Removes an agent. The agent with the last index takes over its index, and keeps its own id. */
  public void remove(int id) {
    current().remove(slotOf(id));
  }

  /**
   * Sends an agent to a point at its top speed, where it stops. On the way it bears right by under
   * a degree, and by more when others hold it up. It steps aside for agents that it holds up, also
   * after it has arrived.
   */
  public void setGoal(int id, float x, float y) {
    int slot = slotOf(id);
    open()
        .forAim(slot)
        .setAim(
            slot,
            true,
            SwarmLimits.coordinate("the goal's x", x),
            SwarmLimits.coordinate("the goal's y", y));
  }

  /** Replaces an agent's goal with the velocity that it would take if nothing were in its way. */
  public void setPreferredVelocity(int id, float vx, float vy) {
    int slot = slotOf(id);
    open()
        .forAim(slot)
        .setAim(
            slot,
            false,
            SwarmLimits.velocity("the preferred vx", vx),
            SwarmLimits.velocity("the preferred vy", vy));
  }

  public void setPosition(int id, float x, float y) {
    current()
        .setMotion(
            slotOf(id), Motion.X, SwarmLimits.coordinate("x", x), SwarmLimits.coordinate("y", y));
  }

  /** Sets the velocity that the next step starts from, as when loading a saved game. */
  public void setVelocity(int id, float vx, float vy) {
    current()
        .setMotion(
            slotOf(id), Motion.VX, SwarmLimits.velocity("vx", vx), SwarmLimits.velocity("vy", vy));
  }

  public void setTopSpeed(int id, float topSpeed) {
    int slot = slotOf(id);
    open()
        .forTraits(slot)
        .setTrait(slot, Traits.TOP_SPEED, SwarmLimits.magnitude("the top speed", topSpeed));
  }

  /**
   * Sets a priority from the default of 0 to 255. An agent does not yield to those of lower
   * priority: they do all the avoiding, and it walks through any that cannot get away.
   */
  public void setPriority(int id, int priority) {
    Arguments.checkRange("the priority", priority, 0, Standing.HIGHEST_PRIORITY);
    int slot = slotOf(id);
    open().forTraits(slot).setPriority(slot, priority);
  }

  /**
   * Adds a polygon as {@link Builder#obstacle} does. An agent that it covers can walk out of it.
   * The next step sends the swarm to the devices again, and computes all ways anew.
   *
   * @return its number. Polygons count from 0 in the order of adding, the builder's first
   */
  public int addObstacle(float... xy) {
    return open().addObstacle(Polygon.of(xy, true));
  }

  /** Removes an obstacle or an enclosure by its number; see {@link #addObstacle}. */
  public void removeObstacle(int number) {
    open().removeObstacle(number);
  }

  /** Takes one step. */
  public void step() {
    step(1);
  }

  /**
   * Takes steps and waits for them. After an interrupt, {@link #steps} tells how many were taken.
   *
   * @throws IllegalStateException if not even the JVM can run the swarm, or if the cells with goals
   *     in them, times all cells of the {@link Builder#navigation} grid, exceed 2^28
   */
  public void step(int count) {
    if (count < 0) {
      throw new IllegalArgumentException("the number of steps must not be negative: " + count);
    }
    open().step(count);
  }

  /** Returns the steps taken so far. */
  public long steps() {
    return simulation.steps();
  }

  public int size() {
    return open().members().size();
  }

  /** Returns an agent's place in the bulk reads, or -1. Only {@link #remove} changes it. */
  public int indexOf(int id) {
    return open().members().slotOf(id);
  }

  /** Writes each agent's id at its index. */
  public void ids(int[] into) {
    AgentStore store = open().members();
    checkRoom(into.length, store.size());
    for (int index = 0; index < store.size(); index++) {
      into[index] = store.idAt(index);
    }
  }

  /** Writes each agent's x at twice its index, and its y after that. */
  public void positions(float[] into) {
    checkRoom(into.length, 2 * size());
    open().copyMotion(Motion.X, into);
  }

  /** Writes velocities as {@link #positions} writes positions. */
  public void velocities(float[] into) {
    checkRoom(into.length, 2 * size());
    open().copyMotion(Motion.VX, into);
  }

  /** Returns a hash of every agent's id, position and velocity, whatever their order. */
  public long checksum() {
    return current().checksum();
  }

  /**
   * Returns a sentence for each thing that will make the present agents move badly: floats too
   * coarse for their steps, or a neighbour distance too short for their size and speed.
   */
  public List<String> warnings() {
    return open().warnings();
  }

  /**
   * Returns what ran where since the swarm was opened. Work is in agent-steps, replays included.
   */
  public Report report() {
    return simulation.report();
  }

  /** Frees the swarm's memory on the devices. Only the step count and the report remain. */
  @Override
  public void close() {
    closed = true;
    simulation.close();
  }

  private Simulation open() {
    if (closed) {
      throw new IllegalStateException("the swarm is closed");
    }
    return simulation;
  }

  private AgentStore current() {
    return open().current();
  }

  private int slotOf(int id) {
    int slot = indexOf(id);
    if (slot < 0) {
      throw new IllegalArgumentException("there is no agent with the id " + id);
    }
    return slot;
  }

  private static void checkRoom(int length, int needed) {
    if (length < needed) {
      throw new IllegalArgumentException("the array needs " + needed + " elements, not " + length);
    }
  }

  /**
   * A swarm's settings and walls. Times and distances lie from 1e-6 to 1e6. One thread at a time.
   */
  public static final class Builder {
    private final Obstacles obstacles = new Obstacles();
    private @Nullable NavigationArea area;
    private @Nullable Student student;
    private float timeStep = 0.1f;
    private float neighbourDistance = 5;
    private int neighbours = SteeringKernel.MAX_NEIGHBOURS;
    private float horizon = 2;
    private float obstacleHorizon = 2;

    private Builder() {}

    /** The default is 0.1. */
    public Builder timeStep(float time) {
      timeStep = SwarmLimits.scale("the time step", time);
      return this;
    }

    /** An agent heeds only those whose centres are nearer than this. The default is 5. */
    public Builder neighbourDistance(float distance) {
      neighbourDistance = SwarmLimits.scale("the neighbour distance", distance);
      return this;
    }

    /** Sets how many of the nearest agents an agent heeds, from 0 to the default of 16. */
    public Builder neighbours(int most) {
      Arguments.checkRange("the number of neighbours", most, 0, SteeringKernel.MAX_NEIGHBOURS);
      neighbours = most;
      return this;
    }

    /** Sets for how long a chosen velocity must be clear of other agents. The default is 2. */
    public Builder horizon(float time) {
      horizon = SwarmLimits.scale("the time horizon", time);
      return this;
    }

    /** Sets for how long a chosen velocity must be clear of walls. The default is 2. */
    public Builder obstacleHorizon(float time) {
      obstacleHorizon = SwarmLimits.scale("the time horizon for obstacles", time);
      return this;
    }

    /**
     * Adds a polygon that agents stay out of. Two vertices make a thin wall. Polygons may overlap.
     *
     * @param xy x and y of each vertex, in either winding
     * @throws IllegalArgumentException if the outline crosses or touches itself
     */
    public Builder obstacle(float... xy) {
      return add(Polygon.of(xy, true));
    }

    /** Adds a polygon that agents stay inside, given as for {@link #obstacle}. */
    public Builder enclosure(float... xy) {
      return add(Polygon.of(xy, false));
    }

    /**
     * Makes agents find their ways round walls to their goals, on a grid of square cells over a
     * rectangle. An agent that has no way heads straight for its goal. Each cell with a goal in it
     * costs four bytes for every cell of the grid, on every device.
     *
     * @param cellSize small enough that a line of cells' centres leads through each passage
     * @param clearance how far ways keep from walls: the largest radius, and at most four cells
     * @throws IllegalArgumentException if there would be more than 2^22 cells
     */
    public Builder navigation(
        float minX, float minY, float maxX, float maxY, float cellSize, float clearance) {
      area = NavigationArea.of(minX, minY, maxX, maxY, cellSize, clearance);
      return this;
    }

    /**
     * Lets a network propose each velocity. ORCA's linear program stands behind it as a shield, and
     * takes the safe velocity that is nearest to the proposal.
     */
    public Builder controller(Controller controller) {
      student = new Student(Wrappers.unwrap(controller), Student.Role.SHIELDED);
      return this;
    }

    /** Lets a network choose each velocity alone. Top speeds and walls hold, but agents collide. */
    public Builder unshieldedController(Controller controller) {
      student = new Student(Wrappers.unwrap(controller), Student.Role.ALONE);
      return this;
    }

    /**
     * Opens an empty swarm that divides its world among all of the engine's devices. Close it
     * before the engine.
     *
     * @throws IllegalArgumentException if there are walls, and their horizon is under a step
     */
    public Swarm open(Engine engine) {
      World world =
          new World(
              timeStep,
              neighbourDistance,
              neighbours,
              horizon,
              obstacleHorizon,
              obstacles.polygons(),
              student);
      if (!obstacles.polygons().isEmpty()) {
        world.checkFitForWalls();
      }
      EngineCore core = Wrappers.unwrap(engine);
      return new Swarm(
          new Simulation(core.scheduler(), core.cluster(), world, obstacles.copy(), area));
    }

    private Builder add(Polygon polygon) {
      obstacles.add(polygon);
      return this;
    }
  }
}
