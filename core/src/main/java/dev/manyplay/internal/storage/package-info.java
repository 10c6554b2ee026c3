/**
 * Binary files, whatever they hold. A <em>tensor</em> is an array with a shape; a <em>tensor
 * file</em> is named tensors and text, stored as safetensors with a format's name, its version and
 * a check sum.
 */
package dev.manyplay.internal.storage;
