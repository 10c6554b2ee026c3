package dev.manyplay.testing;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Marks tests that need two OpenCL devices; see {@link TestDevices#require}. */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@Tag("multi-device")
@ExtendWith(MultiDevice.Guard.class)
public @interface MultiDevice {
  /** Runs before each marked test. */
  final class Guard implements BeforeEachCallback {
    @Override
    public void beforeEach(ExtensionContext context) {
      TestDevices.require(2);
    }
  }
}
