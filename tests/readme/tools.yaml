tools:
  - name: get_forecast
    description: Gives the weather forecast for a city.
    strict: true
    args:
      city: {type: string, minLength: 1, description: The city's name.}
      days: {type: integer, minimum: 1, maximum: 7, default: 3, description: How far ahead.}
      unit: {enum: [celsius, fahrenheit], default: celsius, description: For temperatures.}
