package dev.quern.runtime.core;

import java.util.List;

/** Memory that a command may read or write. */
record Touch(MemoryView view, boolean mayWrite) {
    /** Whether the result of two commands may depend on their order. */
    static boolean clash(List<Touch> some, List<Touch> others) {
        for (Touch one : some) {
            for (Touch other : others) {
                if ((one.mayWrite || other.mayWrite) && one.view.overlaps(other.view)) return true;
            }
        }
        return false;
    }
}
