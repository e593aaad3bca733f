package dev.quern.spark.internal;

import org.apache.spark.sql.Column;
import org.jspecify.annotations.Nullable;

/** What the user has said of one parameter. Bindings stay on the driver. */
public sealed interface Binding {
    /** In place of an array's length. */
    int UNSTATED = 0;

    String parameter();

    record Input(String parameter, Column column, int length) implements Binding {}

    record Output(String parameter, String column, int length, @Nullable String like)
            implements Binding {}

    record Offsets(String parameter, String input) implements Binding {}

    record Value(String parameter, Object value) implements Binding {}

    record RowCount(String parameter) implements Binding {}

    record Table(String parameter, Object table) implements Binding {}
}
