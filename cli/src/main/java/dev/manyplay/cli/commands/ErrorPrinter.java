package dev.manyplay.cli.commands;

import dev.manyplay.FailedRollout;
import dev.manyplay.FailureSite;
import dev.manyplay.UnsupportedGameException;
import dev.manyplay.cli.loading.GameLoader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;

/** Turns whatever a command threw into a message and an exit status. */
final class ErrorPrinter {
  private ErrorPrinter() {}

  static int report(Throwable thrown, PrintWriter err, boolean debug) {
    Throwable failure = unwrap(thrown);
    int status = Subcommand.NOT_DONE;
    Optional<String> place = placeInRules(failure);
    if (place.isPresent()) {
      err.println("error: the rules failed " + place.get() + ": " + failure);
    } else if (failure instanceof UnsupportedGameException unsupported) {
      err.println("error: the chosen devices cannot run this game");
      unsupported.problems().forEach(problem -> err.print(("- " + problem).indent(2)));
      status = Subcommand.BAD_INPUT;
    } else if (failure instanceof IllegalArgumentException) {
      err.println("error: " + messageOf(failure));
      status = Subcommand.BAD_INPUT;
    } else if (failure instanceof NoSuchFileException missing) {
      err.println("error: " + missing.getFile() + ": no such file or folder");
      status = Subcommand.BAD_INPUT;
    } else if (failure instanceof AccessDeniedException denied) {
      err.println("error: " + denied.getFile() + ": permission denied");
      status = Subcommand.BAD_INPUT;
    } else if (failure instanceof OutOfMemoryError) {
      err.println("error: out of memory; allow more, as with MANYPLAY_JAVA_OPTS=-Xmx8g");
    } else {
      boolean explained =
          failure instanceof IOException
              || failure instanceof UncheckedIOException
              || failure instanceof IllegalStateException
              || failure.getClass().getName().startsWith("dev.manyplay.");
      err.println("error: " + (explained ? messageOf(failure) : failure.toString()));
    }
    if (debug) {
      thrown.printStackTrace(err);
    } else {
      printGameFrames(failure, err);
    }
    return status;
  }

  /** A position goes by its key, which is its index in the whole file and not in a chunk. */
  private static Optional<String> placeInRules(Throwable failure) {
    return FailedRollout.of(failure)
        .map(
            place ->
                "in position %d, seed %d, rollout %d"
                    .formatted(place.key(), place.seed(), place.rollout()))
        .or(() -> FailureSite.of(failure).map(FailureSite::getMessage));
  }

  /** Shows the place in the user's rules, which is all that they need of a stack trace. */
  private static void printGameFrames(Throwable failure, PrintWriter err) {
    Throwable root = failure;
    for (int depth = 0; root.getCause() != null && depth < 16; depth++) {
      root = root.getCause();
    }
    int shown = 0;
    for (StackTraceElement frame : root.getStackTrace()) {
      if (frame.getClassName().startsWith("dev.manyplay.cli.") || shown == 8) {
        return;
      }
      if (GameLoader.LOADER_NAME.equals(frame.getClassLoaderName())) {
        err.printf(
            "  at %s.%s(%s:%d)%n",
            frame.getClassName(),
            frame.getMethodName(),
            frame.getFileName(),
            frame.getLineNumber());
        shown++;
      }
    }
  }

  private static Throwable unwrap(Throwable thrown) {
    Throwable cause = thrown.getCause();
    boolean wrapper =
        thrown instanceof CompletionException
            || thrown instanceof ExecutionException
            // Only a file system's exception names its file; for any other, the wrapper does.
            || (thrown instanceof UncheckedIOException && cause instanceof FileSystemException)
            || thrown instanceof InvocationTargetException
            || thrown instanceof ExceptionInInitializerError;
    return wrapper && cause != null ? unwrap(cause) : thrown;
  }

  private static String messageOf(Throwable failure) {
    String message = failure.getMessage();
    return message == null || message.isBlank() ? failure.toString() : message;
  }
}
