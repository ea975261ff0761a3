"""The built-in sets of topics.

A topic lists its categories under every name that they have had, in the English and the Simple
English Wikipedia and in the starter, so the sets stay the same from dump to dump.
"""

TAXONOMIES = ("iptc", "iab")
SETS = ("default", "thesis", "wiki", *TAXONOMIES)

DEFAULT = {
    "Arts": ["Visual arts", "Architecture", "Design", "Photography", "Theatre", "Dance", "Art"],
    "Astronomy": ["Astronomy", "Outer space", "Spaceflight"],
    "Biology": ["Biology", "Animals", "Plants", "Fungi", "Organisms"],
    "Business": ["Business", "Economy", "Economics", "Finance"],
    "Chemistry": ["Chemistry", "Materials science"],
    "Computing": ["Computing", "Computer science", "Internet"],
    "Education": ["Education"],
    "Entertainment": [
        "Film",
        "Movies",
        "Television",
        "Comics",
        "Celebrities",
        "Mass media",
        "Acting",
        "Comedy",
    ],
    "Environment": [
        "Earth sciences",
        "Natural environment",
        "Weather",
        "Climate change",
        "Natural disasters",
    ],
    "Everyday life": [
        "Home",
        "Family",
        "Interpersonal relationships",
        "Fashion",
        "Pets",
        "Hobbies",
        "Shopping",
        "Holidays",
    ],
    "Food and drink": ["Food and drink", "Agriculture"],
    "Games": ["Games", "Video games"],
    "Geography": ["Geography", "Travel", "Tourism"],
    "Health": ["Health", "Medicine"],
    "History": ["History"],
    "Language": ["Language", "Linguistics"],
    "Law": ["Law", "Crime"],
    "Literature": ["Literature"],
    "Mathematics": ["Mathematics"],
    "Music": ["Music"],
    "Philosophy": ["Philosophy"],
    "Physics": ["Physics"],
    "Politics": ["Politics", "Government", "Military"],
    "Religion": ["Religion"],
    "Society": [
        "Sociology",
        "Social issues",
        "Anthropology",
        "Psychology",
        "Gender",
        "Ethnic groups",
    ],
    "Sports": ["Sports", "Sport"],
    "Technology": [
        "Engineering",
        "Electronics",
        "Telecommunications",
        "Energy",
        "Transport",
        "Consumer electronics",
    ],
}

# The children of Wikipedia's main topic classifications in 2016.
THESIS = {
    "Arts": ["Arts", "The arts"],
    "Culture": ["Culture"],
    "Games": ["Games"],
    "Geography": ["Geography"],
    "Health": ["Health"],
    "History": ["History"],
    "Humanities": ["Humanities"],
    "Industry": ["Industry", "Industries (economics)", "Industries", "Industry (economics)"],
    "Law": ["Law"],
    "Life": ["Life"],
    "Mathematics": ["Mathematics"],
    "Matter": ["Matter"],
    "Nature": ["Nature"],
    "People": ["People"],
    "Philosophy": ["Philosophy"],
    "Reference works": ["Reference works", "Reference"],
    "Religion": ["Religion"],
    "Science and technology": ["Science and technology", "Science", "Technology"],
    "Society": ["Society"],
}
