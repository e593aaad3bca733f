package dev.quern.builtin.family;

import org.jspecify.annotations.Nullable;

import java.util.List;

/**
 * What the name of one of clang's atomic builtins says, in any of their six spellings. The
 * arguments are the object's address, then the action's operands, then the {@code options}.
 *
 * @param update for the two actions that combine, the operation, such as {@code add} or {@code
 *     umin}
 * @param byAddress whether values, and the result, are passed by their addresses
 * @param options how many arguments give weakness, orders and a scope, in that order
 */
public record ClangAtomic(
        Style style, Action action, String update, boolean byAddress, int options) {
    /** A spelling. */
    public enum Style {
        SYNC("__sync_"),
        GNU("__atomic_"),
        SCOPED("__scoped_atomic_"),
        C11("__c11_atomic_"),
        OPENCL("__opencl_atomic_"),
        HIP("__hip_atomic_");

        private final String prefix;

        Style(String prefix) {
            this.prefix = prefix;
        }

        /** Whether objects have types such as {@code atomic_int}, and not plain ones. */
        public boolean needsAtomicTypes() {
            return this == C11 || this == OPENCL;
        }

        /** Whether a compare-and-exchange is told by an argument that it may be weak. */
        public boolean takesWeakness() {
            return this == GNU || this == SCOPED;
        }

        private int scopes() {
            return this == SCOPED || this == OPENCL || this == HIP ? 1 : 0;
        }
    }

    /** What is done. */
    public enum Action {
        INIT(2),
        LOAD(1),
        STORE(2),
        /** Stores zero. */
        RELEASE(1),
        EXCHANGE(2),
        FETCH_THEN_UPDATE(2),
        UPDATE_THEN_FETCH(2),
        /** Takes the address of the expected value, and stores there what it finds instead. */
        COMPARE_EXCHANGE(3),
        SWAP_GIVING_OLD(3),
        SWAP_GIVING_SUCCESS(3),
        FENCE(0),
        IS_LOCK_FREE(1);

        private final int operands;

        Action(int operands) {
            this.operands = operands;
        }
    }

    private static final List<String> SYNC_UPDATES =
            List.of("add", "sub", "and", "or", "xor", "nand");

    /** How many arguments come before the options. */
    public int operands() {
        boolean storesResult = byAddress && (action == Action.LOAD || action == Action.EXCHANGE);
        return action.operands + (storesResult ? 1 : 0);
    }

    /** The builtin of this name, or null. */
    public static @Nullable ClangAtomic named(String name) {
        for (Style style : Style.values()) {
            if (!name.startsWith(style.prefix)) continue;
            String operation = name.substring(style.prefix.length());
            return style == Style.SYNC ? sync(operation) : ordered(style, operation);
        }
        return null;
    }

    private static @Nullable ClangAtomic sync(String sized) {
        // As in clang, the object's type overrides a size in the name.
        String stem = Widths.stem(sized);
        boolean hasSize =
                stem.endsWith("_")
                        && List.of("1", "2", "4", "8", "16")
                                .contains(sized.substring(stem.length()));
        String operation = hasSize ? stem.substring(0, stem.length() - 1) : sized;
        String update = operation.replace("fetch_and_", "").replace("_and_fetch", "");
        Action action =
                switch (operation) {
                    case "swap", "lock_test_and_set" -> Action.EXCHANGE;
                    case "lock_release" -> Action.RELEASE;
                    case "val_compare_and_swap" -> Action.SWAP_GIVING_OLD;
                    case "bool_compare_and_swap" -> Action.SWAP_GIVING_SUCCESS;
                    case "synchronize" -> Action.FENCE;
                    case "fetch_and_min", "fetch_and_max", "fetch_and_umin", "fetch_and_umax" ->
                            Action.FETCH_THEN_UPDATE;
                    default -> SYNC_UPDATES.contains(update) ? updating(operation, update) : null;
                };
        return action == null ? null : new ClangAtomic(Style.SYNC, action, update, false, 0);
    }

    private static @Nullable Action updating(String operation, String update) {
        if (operation.equals(update)) return null;
        return operation.startsWith("fetch_") ? Action.FETCH_THEN_UPDATE : Action.UPDATE_THEN_FETCH;
    }

    private static @Nullable ClangAtomic ordered(Style style, String name) {
        boolean isGnu = style.takesWeakness();
        boolean byValue = isGnu && name.endsWith("_n");
        String operation = byValue ? name.substring(0, name.length() - 2) : name;
        Action transfer =
                switch (operation) {
                    case "load" -> Action.LOAD;
                    case "store" -> Action.STORE;
                    case "exchange" -> Action.EXCHANGE;
                    case "compare_exchange" -> isGnu ? Action.COMPARE_EXCHANGE : null;
                    case "compare_exchange_strong", "compare_exchange_weak" ->
                            isGnu ? null : Action.COMPARE_EXCHANGE;
                    default -> null;
                };
        if (transfer != null) {
            int options = transfer != Action.COMPARE_EXCHANGE ? 1 : isGnu ? 3 : 2;
            return new ClangAtomic(
                    style, transfer, "", isGnu && !byValue, options + style.scopes());
        }
        String update = name.replace("fetch_", "").replace("_fetch", "");
        if (SYNC_UPDATES.contains(update) || update.equals("min") || update.equals("max")) {
            Action action = updating(name, update);
            return action == null
                    ? null
                    : new ClangAtomic(style, action, update, false, 1 + style.scopes());
        }
        return switch (style.prefix + name) {
            case "__c11_atomic_init", "__opencl_atomic_init" -> other(style, Action.INIT, 0);
            case "__atomic_thread_fence",
                    "__atomic_signal_fence",
                    "__c11_atomic_thread_fence",
                    "__c11_atomic_signal_fence" ->
                    other(style, Action.FENCE, 1);
            case "__atomic_is_lock_free", "__atomic_always_lock_free" ->
                    other(style, Action.IS_LOCK_FREE, 1);
            case "__c11_atomic_is_lock_free" -> other(style, Action.IS_LOCK_FREE, 0);
            default -> null;
        };
    }

    private static ClangAtomic other(Style style, Action action, int options) {
        return new ClangAtomic(style, action, "", false, options);
    }
}
