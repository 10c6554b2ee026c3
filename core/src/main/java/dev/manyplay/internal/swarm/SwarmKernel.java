package dev.manyplay.internal.swarm;

import dev.manyplay.internal.engine.KernelCache;
import dev.manyplay.internal.ir.KernelImage;
import dev.manyplay.internal.kernel.PrefixSum;
import dev.manyplay.internal.schedule.Device;
import dev.manyplay.internal.swarm.kernel.ControllerKernels;
import dev.manyplay.internal.swarm.kernel.ExchangeKernels;
import dev.manyplay.internal.swarm.kernel.FieldKernels;
import dev.manyplay.internal.swarm.kernel.GridKernels;
import dev.manyplay.internal.swarm.kernel.NavigationKernel;
import dev.manyplay.internal.swarm.kernel.SteeringKernel;
import dev.manyplay.internal.swarm.kernel.TransferKernels;
import org.jspecify.annotations.Nullable;

/** The kernels that transfer agents, sort them, steer them and find their ways, in this order. */
@SuppressWarnings("ImmutableEnumChecker") // An image never changes.
enum SwarmKernel {
  UNPACK(ExchangeKernels.class, "unpack"),
  PACK(ExchangeKernels.class, "pack"),
  SELECT(TransferKernels.class, "select"),
  COPY(TransferKernels.class, "copy"),
  EDIT(TransferKernels.class, "edit"),
  PROBE(TransferKernels.class, "probe"),
  COUNT(GridKernels.class, "count"),
  TOTALS(PrefixSum.class, "totals"),
  OFFSETS(PrefixSum.class, "offsets"),
  PLACE(GridKernels.class, "place"),
  GATHER(GridKernels.class, "gather"),
  STEER_UNRANKED(SteeringKernel.class, "steer"),
  STEER(SteeringKernel.class, "steer"),
  STEER_AMONG_WALLS(SteeringKernel.class, "steer"),
  OBSERVE(ControllerKernels.class, "observe"),
  OBSERVE_AMONG_WALLS(ControllerKernels.class, "observe"),
  ACT(ControllerKernels.class, "act"),
  ACT_AMONG_WALLS(ControllerKernels.class, "act"),
  LABEL(ControllerKernels.class, "label"),
  CLEAR(FieldKernels.class, "clear"),
  SPREAD(FieldKernels.class, "spread"),
  NAVIGATE(NavigationKernel.class, "navigate");

  private final Class<?> owner;
  private final String method;
  private volatile @Nullable KernelImage image;

  SwarmKernel(Class<?> owner, String method) {
    this.owner = owner;
    this.method = method;
  }

  KernelImage image() {
    KernelImage known = image;
    if (known == null) {
      known = KernelCache.plain(owner, method, name(), this::workspaces);
      image = known;
    }
    return known;
  }

  /** Returns the kernel's handle on a device, which builds and tests it the first time. */
  int on(Device device) {
    return device.kernel(image(), () -> SwarmSelfTests.of(this));
  }

  private Object[] workspaces() {
    if (this == NAVIGATE) {
      return new Object[] {new NavigationKernel()};
    } else if (owner == ControllerKernels.class) {
      return new Object[] {
        new ControllerKernels(this == OBSERVE_AMONG_WALLS || this == ACT_AMONG_WALLS)
      };
    }
    return owner == SteeringKernel.class
        ? new Object[] {
          new SteeringKernel.Workspace(this == STEER_AMONG_WALLS, this != STEER_UNRANKED)
        }
        : new Object[0];
  }
}
