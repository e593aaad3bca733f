package dev.quern.spark.internal;

import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

import java.io.Serializable;

/**
 * How one row's value lies in a buffer.
 *
 * @param length of an array, or {@link #SCALAR} or {@link #RAGGED}
 * @param room the elements from one row to the next, unless the arrays are ragged. A vector of
 *     three takes the room of four
 */
public record Shape(Element element, int length, int room) implements Serializable {
    static final int SCALAR = 0;
    static final int RAGGED = -1;

    boolean isScalar() {
        return length == SCALAR;
    }

    boolean isRagged() {
        return length == RAGGED;
    }

    /** The same arrays, of other numbers. */
    Shape of(Element other) {
        return new Shape(other, length, room);
    }

    DataType type() {
        return isScalar() ? element.type() : DataTypes.createArrayType(element.type(), false);
    }
}
