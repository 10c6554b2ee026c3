package dev.manyplay.internal.swarm;

import static dev.manyplay.internal.swarm.kernel.Layout.putReal;
import static dev.manyplay.internal.swarm.kernel.Layout.real;

import dev.manyplay.internal.swarm.kernel.Layout.Motion;
import dev.manyplay.internal.swarm.kernel.Layout.Standing;
import dev.manyplay.internal.swarm.kernel.Layout.Traits;
import java.util.Arrays;
import java.util.BitSet;
import org.eclipse.collections.impl.map.mutable.primitive.IntIntHashMap;

/**
 * The host's copy of every agent, in slots without gaps, and the pages of it that devices have yet
 * to see. Its motion is that of the last checkpoint, and its traits are the latest; whoever sets
 * one sees to it that devices hear of it. Callers check the values that they pass.
 */
public final class AgentStore {
  /** The slots that are sent together when one of them changes. */
  static final int PAGE = 1024;

  final BitSet changedMotion = new BitSet();
  final BitSet changedTraits = new BitSet();

  /** Whether a slot's aim has changed since routes were assigned. */
  boolean changedAims;

  float[] motion = new float[0];
  int[] traits = new int[0];

  private final IntIntHashMap slots = new IntIntHashMap();

  // Neither is ever cleared, so both hold for steps that are replayed.
  private boolean hadGoals;
  private boolean hadPriorities;

  public int size() {
    return slots.size();
  }

  /** Returns -1 for an unknown id. */
  public int slotOf(int id) {
    return slots.getIfAbsent(id, -1);
  }

  public int idAt(int slot) {
    return traits[slot * Traits.WORDS + Traits.ID];
  }

  /** Adds an agent that stands still, under an id that is free, and returns its slot. */
  public int add(int id, float x, float y, float radius, float topSpeed) {
    int slot = size();
    if (slot * Traits.WORDS == traits.length) {
      int capacity = Math.min(SwarmLimits.AGENTS, Math.max(PAGE, slot + slot / 2));
      motion = Arrays.copyOf(motion, capacity * Motion.WORDS);
      traits = Arrays.copyOf(traits, capacity * Traits.WORDS);
    }
    slots.put(id, slot);
    traits[slot * Traits.WORDS + Traits.ID] = id;
    traits[slot * Traits.WORDS + Traits.FLAGS] = 0;
    setMotion(slot, Motion.X, x, y);
    setMotion(slot, Motion.VX, 0, 0);
    setTrait(slot, Traits.RADIUS, radius);
    setTrait(slot, Traits.TOP_SPEED, topSpeed);
    setAim(slot, false, 0, 0);
    changedTraits.set(slot / PAGE);
    return slot;
  }

  /** Removes an agent; the last one takes its slot. */
  public void remove(int slot) {
    int last = size() - 1;
    int id = idAt(slot);
    slots.put(idAt(last), slot);
    slots.remove(id);
    changedAims = true;
    System.arraycopy(motion, last * Motion.WORDS, motion, slot * Motion.WORDS, Motion.WORDS);
    System.arraycopy(traits, last * Traits.WORDS, traits, slot * Traits.WORDS, Traits.WORDS);
    changedMotion.set(slot / PAGE);
    changedTraits.set(slot / PAGE);
  }

  /** Sets the pair that starts at {@link Motion#X} or {@link Motion#VX}. */
  public void setMotion(int slot, int pair, float x, float y) {
    motion[slot * Motion.WORDS + pair] = x;
    motion[slot * Motion.WORDS + pair + 1] = y;
    changedMotion.set(slot / PAGE);
  }

  public void setTrait(int slot, int trait, float value) {
    putReal(traits, slot * Traits.WORDS + trait, value);
  }

  public void setAim(int slot, boolean goal, float x, float y) {
    int flags = slot * Traits.WORDS + Traits.FLAGS;
    traits[flags] = (traits[flags] & ~Traits.HAS_GOAL) | (goal ? Traits.HAS_GOAL : 0);
    changedAims = true;
    hadGoals |= goal;
    setTrait(slot, Traits.AIM_X, x);
    setTrait(slot, Traits.AIM_Y, y);
  }

  public void setPriority(int slot, int priority) {
    int flags = slot * Traits.WORDS + Traits.FLAGS;
    hadPriorities |= priority > 0;
    traits[flags] = (traits[flags] & Traits.HAS_GOAL) | (priority << Standing.PRIORITY_SHIFT);
  }

  boolean hadGoals() {
    return hadGoals;
  }

  boolean hadPriorities() {
    return hadPriorities;
  }

  boolean hasGoal(int slot) {
    return (traits[slot * Traits.WORDS + Traits.FLAGS] & Traits.HAS_GOAL) != 0;
  }

  float trait(int slot, int trait) {
    return real(traits, slot * Traits.WORDS + trait);
  }

  /** Copies, for every slot, the pair that starts at {@link Motion#X} or {@link Motion#VX}. */
  void copyMotion(int pair, float[] into) {
    int agents = size();
    for (int slot = 0; slot < agents; slot++) {
      into[2 * slot] = motion[slot * Motion.WORDS + pair];
      into[2 * slot + 1] = motion[slot * Motion.WORDS + pair + 1];
    }
  }

  /** Returns a sum over the agents of a hash of id and motion, so slots never show. */
  public long checksum() {
    long sum = 0;
    for (int slot = 0; slot < size(); slot++) {
      long hash = idAt(slot);
      for (int i = 0; i < Motion.WORDS; i++) {
        hash = (hash ^ (hash >>> 29)) * 0xBF58476D1CE4E5B9L + 0x9E3779B97F4A7C15L;
        hash += Float.floatToIntBits(motion[slot * Motion.WORDS + i]);
      }
      hash = (hash ^ (hash >>> 31)) * 0x94D049BB133111EBL;
      sum += hash ^ (hash >>> 32);
    }
    return sum;
  }
}
