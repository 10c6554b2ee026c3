package dev.manyplay.internal.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;

/**
 * Classes that no jar of the application has, such as a game compiled from its source file, with
 * the classes and resources that they name.
 */
final class GameCode {
  private static final int UTF8_TAG = 1;
  private static final Pattern IN_DESCRIPTOR = Pattern.compile("L([^;<(\\[]+)[;<]");
  private static final Pattern RESOURCE = Pattern.compile("/?[\\w-][\\w /-]*(\\.\\w+)+");

  private final TreeMap<String, byte[]> files = new TreeMap<>();

  /** Stack traces show it. */
  private final @Nullable String loaderName;

  /** Gathers what some classes of one foreign loader need. */
  GameCode(ClassLoader loader, Collection<Class<?>> roots) {
    loaderName = loader.getName();
    Queue<String> names = new ArrayDeque<>();
    roots.forEach(root -> names.add(root.getName().replace('.', '/')));
    Set<String> tried = new HashSet<>();
    try {
      while (!names.isEmpty()) {
        String name = names.remove();
        byte[] bytes =
            tried.add(name) && isForeign(name, loader) ? add(name + ".class", loader) : null;
        for (String text : bytes == null ? List.<String>of() : constantsOf(bytes)) {
          names.add(text.replace('.', '/'));
          for (Matcher inner = IN_DESCRIPTOR.matcher(text); inner.find(); ) {
            names.add(inner.group(1));
          }
          if (RESOURCE.matcher(text).matches()) {
            add(text.replaceFirst("^/", ""), loader);
            add(name.substring(0, name.lastIndexOf('/') + 1) + text, loader);
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read the game's classes: " + e, e);
    }
  }

  /** Returns whether a class comes from below the loader of this library. */
  static boolean isForeign(Class<?> type) {
    ClassLoader own = type.getClassLoader();
    for (ClassLoader known = GameCode.class.getClassLoader();
        own != null && known != null;
        known = known.getParent()) {
      if (known.equals(own)) {
        return false;
      }
    }
    return own != null;
  }

  private static boolean isForeign(String name, ClassLoader loader) {
    try {
      return !name.startsWith("[")
          && isForeign(Class.forName(name.replace('/', '.'), false, loader));
    } catch (ClassNotFoundException | LinkageError noClass) {
      return false;
    }
  }

  private byte @Nullable [] add(String file, ClassLoader loader) throws IOException {
    try (InputStream in = loader.getResourceAsStream(file)) {
      byte[] bytes = in == null ? null : in.readAllBytes();
      if (bytes != null) {
        files.put(file, bytes);
      }
      return bytes;
    }
  }

  private static List<String> constantsOf(byte[] bytes) throws IOException {
    ClassReader reader = new ClassReader(bytes);
    List<String> texts = new ArrayList<>();
    for (int item = 1; item < reader.getItemCount(); item++) {
      int at = reader.getItem(item);
      if (at > 0 && bytes[at - 1] == UTF8_TAG) {
        texts.add(
            new DataInputStream(new ByteArrayInputStream(bytes, at, bytes.length - at)).readUTF());
      }
    }
    return texts;
  }

  String digest() {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      files.forEach(
          (name, bytes) -> {
            digest.update((name + " " + bytes.length + "\n").getBytes(UTF_8));
            digest.update(bytes);
          });
      return HexFormat.of().formatHex(digest.digest());
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }

  /** These files come first, so that a stale class on an executor cannot stand in for them. */
  ClassLoader newLoader(ClassLoader parent) {
    return new ClassLoader(loaderName, parent) {
      @Override
      protected synchronized Class<?> loadClass(String name, boolean resolve)
          throws ClassNotFoundException {
        byte[] bytes = files.get(name.replace('.', '/') + ".class");
        if (bytes == null) {
          return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
      }

      @Override
      public @Nullable InputStream getResourceAsStream(String name) {
        byte[] bytes = files.get(name);
        return bytes == null ? super.getResourceAsStream(name) : new ByteArrayInputStream(bytes);
      }
    };
  }
}
