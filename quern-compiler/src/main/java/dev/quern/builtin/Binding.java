package dev.quern.builtin;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.ScalarType;

/**
 * The values of a row's type variables in one overload.
 *
 * @param first {@code T}, or void if the row has none
 * @param second {@code U}, or void if the row has none
 */
public record Binding(CType first, CType second, AddressSpace space, ScalarType sizeType) {}
