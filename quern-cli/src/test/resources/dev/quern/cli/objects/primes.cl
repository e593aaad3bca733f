constant int primes[] = {2, 3, 5};
