package dev.quern.back.vulkan.proof;

import java.util.List;

/** What a host knows of a launch before it runs. */
public interface LaunchFacts {
    /** No fact is negative. */
    long UNKNOWN = -1;

    /** For a module that is to serve every launch. */
    LaunchFacts NONE = new Premises(List.of());

    /** The kinds of facts. An index is a dimension for the first three, and else an ordinal. */
    enum Kind {
        GLOBAL_OFFSET,
        GLOBAL_SIZE,
        /** That of every group but the last, which may be smaller. */
        LOCAL_SIZE,
        /** The unsigned 32 bits at an offset into an argument that is passed by value. */
        WORD,
        /** The byte of its buffer at which the memory of a pointer argument starts. */
        START,
        /** The bytes of that memory. */
        SIZE,
        /** 1 if two arguments have memory in one buffer, and else 0. It has no index. */
        SHARING
    }

    /** A fact, or {@link #UNKNOWN}. Only a word has an offset. */
    long get(Kind kind, int index, int offset);
}
