/**
 * Scenes for the {@code swarm} command: reading, generating, running and replaying them. A
 * <i>scene</i> is a crowd, its obstacles and its settings.
 */
package dev.manyplay.cli.swarm;
