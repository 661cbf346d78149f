// Steps of dynamics that the host has enqueued without waiting; see Flight. This file is both C++ and kernel source.
#ifndef OPENMMPOLAR_COMMON_FLIGHTRECORD_H_
#define OPENMMPOLAR_COMMON_FLIGHTRECORD_H_

#include "primitives/status.h"

enum { MaxLoggedEvaluations = 64 };

typedef struct {
    int step;      // the one in progress, counted from 1; 0 outside a flight
    int stalledAt; // the step whose evaluation needs the host, or 0. From there on, nothing changes the trajectory.
    Status log[MaxLoggedEvaluations]; // each evaluation's, at its logSlot
} FlightRecord;

#define FLIGHT_ARG GLOBAL FlightRecord* RESTRICT flight

#endif
