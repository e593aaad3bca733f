package dev.quern.spark.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The rows of a batch that the kernel sees. */
record Selection(List<Run> runs, int count) {
    /** Neighbouring rows, with the first one's place in the batch and in the launch. */
    record Run(int row, int item, int length) {}

    static Selection all(int count) {
        return new Selection(List.of(new Run(0, 0, count)), count);
    }

    static Selection without(boolean[] skipped, int rows) {
        var runs = new ArrayList<Run>();
        int count = 0;
        for (int row = 0; row < rows; row++) {
            int first = row;
            while (row < rows && !skipped[row]) row++;
            if (row > first) runs.add(new Run(first, count, row - first));
            count += row - first;
        }
        return new Selection(runs, count);
    }

    /** The row of each work-item. */
    int[] rows() {
        return runs.stream()
                .flatMapToInt(run -> IntStream.range(run.row, run.row + run.length))
                .toArray();
    }

    /** An array that starts with the selected elements of a batch's array, and may be that. */
    Object gather(Object array, Element element) {
        if (runs.getFirst().row == 0 && runs.size() == 1) return array;
        Object gathered = element.newArray(count);
        for (Run run : runs) System.arraycopy(array, run.row, gathered, run.item, run.length);
        return gathered;
    }

    /** Moves the first elements of an array to their rows. */
    void scatter(Object array) {
        for (Run run : runs.reversed()) {
            if (run.item != run.row) System.arraycopy(array, run.item, array, run.row, run.length);
        }
    }
}
