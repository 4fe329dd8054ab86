from annotation_site.management.commands import serve
from questions.samples.demo import demo_people, load_demo
from studies.links import sign_in_path


class Command(serve.Command):
    help = "Load the model-written sample study, serve it, and print one-time sign-in links."

    def links(self) -> dict[str, str]:
        self.say("Preparing the sample study.")
        people = demo_people(load_demo())
        self.say("Each link signs in once. `parallelqa sign_in_link NAME` prints another.")
        return {name: sign_in_path(people[name]) for name in ("owner", "writer", "validator")}
