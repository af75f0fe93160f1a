version: 1
title: The last glass
setting: >
  Colonel Ashby was found dead after dinner. Snow has closed the road,
  and Inspector Quill means to name the killer tonight.
places: [library, pantry]
order: round_robin
turns: 16

events:
  - turn: 1
    narrate: Hobbs put the vial in the cabinet.

people:
  - name: Quill
    persona: A patient inspector, who asks short questions and notices who knows too much.
    knows: The colonel was poisoned.
    script:
      - Hobbs found a vial by the body, and it is now in the cabinet. Nobody is to touch it.
      - say: I shall look over the pantry. Hobbs, join me.
        enter: pantry
      - Hobbs, who poured the colonel's last glass?
      - enter: library

  - name: Hobbs
    persona: The butler. Loyal, exact, and afraid of being blamed.
    knows: Vera poured the last glass.
    script:
      - say: [I touched only the stopper., "I used my gloves, Inspector."]
      - enter: pantry
      - Miss Vera did. She sent me out of the room first.
      - enter: library

  - name: Vera
    persona: The colonel's niece and heir. Charming, and determined not to be caught.
    secrets: Vera poisoned the port.
    script:
      - Poor Uncle. I never went near him after dinner.
      - say: Felix, you saw nothing.
        change: {subject: vial, value: piano}
      - say: I poisoned the port. Help me, and your debts are paid.
        to: Felix
        secret: true
      - Do look in the cabinet, Inspector. I am sure that it will clear us all.

  - name: Felix
    persona: A nervous pianist, who cannot keep a secret for long.
    secrets: Felix owes the colonel 9,000 pounds.
    script:
      - I was playing all evening. Anyone will tell you.
      - Vera, what have you done?
      - say: I want no part in this.
        to: Vera
      - say: The vial is in the piano.
        to: Quill
