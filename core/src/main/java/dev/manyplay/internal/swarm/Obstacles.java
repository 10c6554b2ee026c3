package dev.manyplay.internal.swarm;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A swarm's polygons, numbered from 0 in the order of adding. A number is never used again. */
public final class Obstacles {
  private final Map<Integer, Polygon> polygons = new HashMap<>();
  private int next;
  private int vertices;

  public Obstacles copy() {
    Obstacles copy = new Obstacles();
    copy.polygons.putAll(polygons);
    copy.next = next;
    copy.vertices = vertices;
    return copy;
  }

  public int add(Polygon polygon) {
    if (vertices + polygon.size() > SwarmLimits.VERTICES) {
      throw new IllegalArgumentException(
          "a swarm's polygons have at most " + SwarmLimits.VERTICES + " vertices in all");
    }
    vertices += polygon.size();
    polygons.put(next, polygon);
    return next++;
  }

  void remove(int number) {
    Polygon polygon = polygons.remove(number);
    if (polygon == null) {
      throw new IllegalArgumentException("there is no obstacle with the number " + number);
    }
    vertices -= polygon.size();
  }

  public List<Polygon> polygons() {
    return List.copyOf(polygons.values());
  }
}
