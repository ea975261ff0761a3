// Texts to try. They are classified by the server like any other.

export const SAMPLES = {
  News:
    "The Supreme Court heard a lawsuit over who owns the copyright in songs made by machine " +
    "learning. Record labels say that the software was trained on jazz and hip hop albums, and " +
    "investors sold their shares as the judges weighed the case.",
  Science:
    "The James Webb Space Telescope has found methane and carbon dioxide in the atmosphere of an " +
    "exoplanet that orbits a red dwarf. On Earth, bacteria make such molecules, so biologists " +
    "are reading the spectra with care.",
  Question:
    "I am training for my first marathon and my knee hurts after every long run. Should I see a " +
    "physiotherapist, or would more protein, pasta and sleep help the tendon to heal?",
};
