/**
 * Explains where a batch's time goes: experiments yield measurements, a diagnosis interprets them,
 * and it is written as text, JSON or HTML.
 */
package dev.manyplay.cli.diagnose;
