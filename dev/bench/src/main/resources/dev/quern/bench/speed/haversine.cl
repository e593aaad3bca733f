// Distances on a sphere, in double precision.
kernel void haversine(global const float2 *places, global float *out, float latitude,
                      float longitude)
{
    double2 place = convert_double2(places[get_global_id(0)]);
    double north = sin((place.x - latitude) / 2), east = sin((place.y - longitude) / 2);
    double h = north * north + cos(place.x) * cos((double)latitude) * east * east;
    out[get_global_id(0)] = 2 * 6371.0 * asin(sqrt(h));
}
