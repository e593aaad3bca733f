package dev.quern.builtin;

import dev.quern.abi.Access;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/**
 * One of the functions that calls on pipes become. They have clang's symbols, and end in two more
 * arguments than the source gives: the packet's size and its alignment.
 */
public record PipeFunction(Action action, Scope scope, Access access) {
    /** What a function does. */
    public enum Action {
        /** Reads or writes the next packet. */
        MOVE,
        /** Reads or writes one packet of a reservation. */
        MOVE_RESERVED,
        RESERVE,
        COMMIT,
        COUNT,
        CAPACITY
    }

    /** Who reserves or commits together. */
    public enum Scope {
        WORK_ITEM(""),
        SUB_GROUP("sub_group_"),
        WORK_GROUP("work_group_");

        private final String prefix;

        Scope(String prefix) {
            this.prefix = prefix;
        }

        /** What the names of its functions start with. */
        public String prefix() {
            return prefix;
        }
    }

    public static List<PipeFunction> all() {
        var all = new ArrayList<PipeFunction>();
        for (Access access : List.of(Access.READ_ONLY, Access.WRITE_ONLY)) {
            for (Action action : Action.values()) {
                boolean inGroups = action == Action.RESERVE || action == Action.COMMIT;
                for (Scope scope : Scope.values()) {
                    if (inGroups || scope == Scope.WORK_ITEM)
                        all.add(new PipeFunction(action, scope, access));
                }
            }
        }
        return all;
    }

    /** The function with this name in the IR, or null. */
    public static @Nullable PipeFunction withSymbol(String symbol) {
        if (!symbol.startsWith("__") || !symbol.contains("_pipe")) return null;
        for (PipeFunction function : all()) {
            if (function.symbol().equals(symbol)) return function;
        }
        return null;
    }

    /** Whether OpenCL C has a function of this name that takes a pipe. */
    public static boolean isSourceName(String name) {
        return called(name, Access.READ_ONLY, 2) != null
                || called(name, Access.WRITE_ONLY, 2) != null;
    }

    /** The function for a call in the source, or null if there is none for this end of a pipe. */
    public static @Nullable PipeFunction called(String name, Access access, int arguments) {
        Action otherForm = arguments > 2 ? Action.MOVE : Action.MOVE_RESERVED;
        for (PipeFunction function : all()) {
            if (function.access == access
                    && function.action != otherForm
                    && function.sourceName().equals(name)) return function;
        }
        return null;
    }

    public boolean reads() {
        return access == Access.READ_ONLY;
    }

    /** Whether the last argument in the source points to a packet. */
    public boolean movesPacket() {
        return action == Action.MOVE || action == Action.MOVE_RESERVED;
    }

    private String sourceName() {
        String move = reads() ? "read_pipe" : "write_pipe";
        return switch (action) {
            case MOVE, MOVE_RESERVED -> move;
            case RESERVE -> scope.prefix + "reserve_" + move;
            case COMMIT -> scope.prefix + "commit_" + move;
            case COUNT -> "get_pipe_num_packets";
            case CAPACITY -> "get_pipe_max_packets";
        };
    }

    public String symbol() {
        String ending =
                switch (action) {
                    case MOVE -> "_2";
                    case MOVE_RESERVED -> "_4";
                    case RESERVE, COMMIT -> "";
                    case COUNT, CAPACITY -> reads() ? "_ro" : "_wo";
                };
        return "__" + sourceName() + ending;
    }
}
