package dev.manyplay.internal.swarm.kernel;

import dev.manyplay.internal.kernel.Terminates;

/**
 * Chooses a velocity inside a disc and a list of half-planes {@code normal · v >= offset}, by
 * incremental linear programming: when a half-plane cuts off the best velocity so far, the new best
 * lies on its border.
 *
 * <p>Half-planes of walls come first and always hold. If those of agents leave nothing, the choice
 * minimises the largest distance by which one is broken (section 5.3 of the ORCA paper).
 */
@Terminates
final class VelocityProgram {
  /** Borders that meet at a smaller angle count as parallel. */
  private static final float PARALLEL = 1e-5f;

  final float[] normalsX;
  final float[] normalsY;
  final float[] offsets;
  int size;

  /** How many of the half-planes are walls'. */
  int firm;

  float vx;
  float vy;

  private float topSpeed;

  VelocityProgram(int capacity) {
    normalsX = new float[capacity];
    normalsY = new float[capacity];
    offsets = new float[capacity];
  }

  void reset(float speed) {
    size = 0;
    firm = 0;
    topSpeed = speed;
  }

  /** Takes a normal of length 1. */
  void require(float normalX, float normalY, float offset) {
    normalsX[size] = normalX;
    normalsY[size] = normalY;
    offsets[size] = offset;
    size++;
  }

  /** Sets {@link #vx} and {@link #vy} to the allowed velocity that is nearest to the wish. */
  void solve(float wishX, float wishY) {
    float wishSquared = wishX * wishX + wishY * wishY;
    float scale = wishSquared > topSpeed * topSpeed ? topSpeed / (float) Math.sqrt(wishSquared) : 1;
    vx = wishX * scale;
    vy = wishY * scale;
    int met = meet(size, false, wishX, wishY, 0);
    if (met < firm) {
      // Only rounding leads here: standing still is on the right side of every wall.
      vx = 0;
      vy = 0;
      met = firm;
    }
    compromise(met);
  }

  /** Minimises the largest breach, from a velocity that meets the half-planes before one. */
  private void compromise(int from) {
    float breach = 0;
    for (int worst = from; worst < size; worst++) {
      // Skipping in a loop of its own lets the lanes of a GPU do the costly part together.
      while (worst < size && breachOf(worst) <= breach) {
        worst++;
      }
      if (worst < size) {
        float keptX = vx;
        float keptY = vy;
        float normalX = normalsX[worst];
        float normalY = normalsY[worst];
        vx = normalX * topSpeed;
        vy = normalY * topSpeed;
        if (meet(worst, true, normalX, normalY, offsets[worst]) < worst) {
          // Only rounding leads here too, for the kept velocity is a solution.
          vx = keptX;
          vy = keptY;
        }
        breach = breachOf(worst);
      }
    }
  }

  private float breachOf(int plane) {
    return offsets[plane] - (normalsX[plane] * vx + normalsY[plane] * vy);
  }

  /**
   * Moves the velocity into the first {@code count} half-planes, and returns how many it could
   * meet.
   *
   * <p>Unless {@code relative}, it stays as near as it can to the aim. Otherwise the aim and its
   * offset are a half-plane: the velocity goes as far along that normal as it can, while no agent's
   * half-plane is broken by more than that one. The difference of two half-planes says just that.
   */
  private int meet(int count, boolean relative, float aimX, float aimY, float aimOffset) {
    for (int plane = 0; plane < count; plane++) {
      float normalX = 0;
      float normalY = 0;
      float offset = 0;
      for (; plane < count; plane++) {
        boolean shifted = relative && plane >= firm;
        normalX = shifted ? normalsX[plane] - aimX : normalsX[plane];
        normalY = shifted ? normalsY[plane] - aimY : normalsY[plane];
        offset = shifted ? offsets[plane] - aimOffset : offsets[plane];
        if (normalX * vx + normalY * vy < offset) {
          break;
        }
      }
      if (plane < count
          && !slide(plane, normalX, normalY, offset, relative, aimX, aimY, aimOffset)) {
        return plane;
      }
    }
    return count;
  }

  /**
   * Finds the best velocity on one border that the half-planes before it allow, if there is any.
   */
  private boolean slide(
      int plane,
      float normalX,
      float normalY,
      float offset,
      boolean relative,
      float aimX,
      float aimY,
      float aimOffset) {
    float scale = 1;
    if (relative) {
      float lengthSquared = normalX * normalX + normalY * normalY;
      if (lengthSquared <= PARALLEL * PARALLEL) {
        return true;
      }
      scale = 1 / (float) Math.sqrt(lengthSquared);
    }
    // The border is foot + t * along, where the foot is its point nearest to the origin.
    float alongX = normalY * scale;
    float alongY = -normalX * scale;
    float height = offset * scale;
    float footX = -alongY * height;
    float footY = alongX * height;
    float halfChordSquared = topSpeed * topSpeed - height * height;
    if (halfChordSquared < 0) {
      return false;
    }
    float high = (float) Math.sqrt(halfChordSquared);
    float low = -high;
    boolean open = true;
    for (int earlier = 0; earlier < plane; earlier++) {
      boolean shifted = relative && earlier >= firm;
      float otherX = shifted ? normalsX[earlier] - aimX : normalsX[earlier];
      float otherY = shifted ? normalsY[earlier] - aimY : normalsY[earlier];
      float otherOffset = shifted ? offsets[earlier] - aimOffset : offsets[earlier];
      float slope = otherX * alongX + otherY * alongY;
      float shortfall = otherOffset - (otherX * footX + otherY * footY);
      if (Math.abs(slope) <= PARALLEL) {
        open &= shortfall <= PARALLEL * topSpeed;
      } else {
        float crossing = shortfall / slope;
        low = slope > 0 && crossing > low ? crossing : low;
        high = slope < 0 && crossing < high ? crossing : high;
      }
    }
    if (!open || low > high) {
      return false;
    }
    float t = aimX * alongX + aimY * alongY;
    if (relative) {
      t = t > 0 ? high : low;
    } else {
      t = t < low ? low : t > high ? high : t;
    }
    vx = footX + t * alongX;
    vy = footY + t * alongY;
    return true;
  }
}
