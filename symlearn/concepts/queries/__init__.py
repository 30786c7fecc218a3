"""What users ask of a ConceptClass. The engines below, in `consistency` and `splittings`, take a Family."""
