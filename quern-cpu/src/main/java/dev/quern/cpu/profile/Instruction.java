package dev.quern.cpu.profile;

import org.jspecify.annotations.Nullable;

/**
 * A machine instruction in a profile.
 *
 * @param offset from the start of its function
 * @param line null in a builtin that was not inlined, whose samples go to the calls
 */
public record Instruction(
        String function, int offset, String text, @Nullable SourceLine line, long samples) {}
