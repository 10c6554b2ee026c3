package dev.manyplay.cli.swarm;

import dev.manyplay.Engine;
import dev.manyplay.swarm.Controller;
import dev.manyplay.swarm.Swarm;
import java.util.ArrayList;
import java.util.List;

/** A crowd, its walls and its settings, before the first step. */
public final class Scene {
  /**
   * One agent.
   *
   * @param hasGoal whether the aim is a goal, and not a preferred velocity
   * @param line where its file describes it
   */
  record Agent(
      int id,
      float x,
      float y,
      float vx,
      float vy,
      boolean hasGoal,
      float aimX,
      float aimY,
      float radius,
      float topSpeed,
      long line) {}

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Outline(float[] xy, boolean enclosure) {}

  final String name;
  final List<Agent> agents = new ArrayList<>();
  final List<Outline> outlines = new ArrayList<>();
  final Swarm.Builder settings = Swarm.builder();

  /** The steps after which a run that waits for arrivals gives up. */
  int patience = 1;

  /** Whether y grows down the page, as on a map. */
  boolean yDown;

  Scene(String name) {
    this.name = name;
  }

  public int size() {
    return agents.size();
  }

  /** Makes a network steer the swarms that are opened from now on. */
  public void steerBy(Controller controller, boolean shielded) {
    if (shielded) {
      settings.controller(controller);
    } else {
      settings.unshieldedController(controller);
    }
  }

  /** Opens a swarm whose indexes are the places of the agents in this scene. */
  public Swarm open(Engine engine) {
    Swarm swarm = settings.open(engine);
    for (Agent agent : agents) {
      try {
        swarm.add(agent.id, agent.x, agent.y, agent.radius, agent.topSpeed);
        swarm.setVelocity(agent.id, agent.vx, agent.vy);
        if (agent.hasGoal) {
          swarm.setGoal(agent.id, agent.aimX, agent.aimY);
        } else {
          swarm.setPreferredVelocity(agent.id, agent.aimX, agent.aimY);
        }
      } catch (IllegalArgumentException e) {
        swarm.close();
        throw new IllegalArgumentException(
            name + ", line " + agent.line + ": " + e.getMessage(), e);
      }
    }
    return swarm;
  }

  void addOutline(boolean enclosure, float... xy) {
    if (enclosure) {
      settings.enclosure(xy);
    } else {
      settings.obstacle(xy);
    }
    outlines.add(new Outline(xy, enclosure));
  }
}
